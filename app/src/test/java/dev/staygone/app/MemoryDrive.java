package dev.staygone.app;

import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Feed;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.Option;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Readers;
import dev.staygone.spi.RecordContent;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Source;
import dev.staygone.spi.SourceType;
import dev.staygone.testkit.SourceFixture;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A drive in memory, with folders, a feed and a trash, that a config names as {@code type: memory}.
 */
public final class MemoryDrive implements SourceFixture {
  private static final Map<String, MemoryDrive> DRIVES = new ConcurrentHashMap<>();
  private static final int PAGE = 7;

  /** Every call that reads more than records, in order: start, read, list or trash. */
  public final List<String> calls = new CopyOnWriteArrayList<>();

  public final List<String> fetched = new CopyOnWriteArrayList<>();
  public volatile boolean refusesFeed;
  public volatile boolean feedIsDown;
  public volatile boolean listingIsDown;
  public volatile boolean probesFindNothing;
  public volatile Runnable afterFeedPage = () -> {};
  public volatile Runnable beforeAnswers = () -> {};

  private final String name = UUID.randomUUID().toString();
  private final Map<String, File> files = new ConcurrentSkipListMap<>();
  private final Set<String> trashedFolders = ConcurrentHashMap.newKeySet();
  private final Map<String, Readers> folderReaders = new ConcurrentHashMap<>();
  private final List<Consumer<Feed.Reader>> log = new CopyOnWriteArrayList<>();
  private final AtomicLong versions = new AtomicLong();
  private final Set<Capability> offered = EnumSet.of(Capability.LISTED_VERSIONS);
  private final Source source = new Connector();
  private final AtomicLong epoch = new AtomicLong();
  private volatile boolean reachable = true;
  private volatile boolean started;

  private record File(String text, String version, List<String> folders, boolean trashed) {}

  public MemoryDrive(Capability... signals) {
    offered.addAll(List.of(signals));
    DRIVES.put(name, this);
  }

  /** Its entry under {@code sources}, with more settings such as "trust_feed: true". */
  public String yaml(String... settings) {
    return Stream.concat(Stream.of("type: memory", "drive: " + name), Stream.of(settings))
        .collect(Collectors.joining(", ", "{", "}"));
  }

  @Override
  public Source source() {
    return source;
  }

  @Override
  public void put(String id, String text) {
    putIn(id, text);
  }

  public void putIn(String id, String text, String... folders) {
    String version = "v" + versions.incrementAndGet();
    files.put(id, new File(text, version, List.of(folders), false));
    log.add(reader -> reader.events(List.of(new Source.Event(id, version))));
  }

  @Override
  public void remove(String id) {
    removeUnannounced(id);
    announce(id);
  }

  public void removeUnannounced(String id) {
    files.computeIfPresent(
        id, (same, file) -> new File(file.text(), file.version(), file.folders(), true));
  }

  /** Names these in one page of the feed, as removals. */
  public void announce(String... ids) {
    log.add(reader -> reader.events(Stream.of(ids).map(id -> new Source.Event(id, null)).toList()));
  }

  public void announceAnything() {
    log.add(Feed.Reader::anything);
  }

  public void trashFolder(String folder) {
    trashedFolders.add(folder);
    log.add(reader -> reader.container(folder));
  }

  public void restoreFolder(String folder) {
    trashedFolders.remove(folder);
    log.add(reader -> reader.container(folder));
  }

  /** No file's version moves. */
  public void shareFolder(String folder, Readers readers) {
    folderReaders.put(folder, readers);
    log.add(reader -> reader.container(folder));
  }

  @Override
  public void expireFeed() {
    epoch.incrementAndGet();
  }

  @Override
  public void reachable(boolean now) {
    reachable = now;
  }

  @Override
  public Set<Capability> capabilities() {
    return offered;
  }

  @Override
  public void close() {
    DRIVES.remove(name);
  }

  private boolean isLive(File file) {
    return !file.trashed() && Collections.disjoint(file.folders(), trashedFolders);
  }

  private void call(String what, boolean down) {
    calls.add(what);
    if (down || !reachable) {
      throw Problem.failed("The drive is down.", "Wait for it.");
    }
  }

  private final class Connector implements Source, Feed {
    @Override
    public void list(@Nullable String resumeAt, Source.Listing listing) {
      call("list", listingIsDown);
      files.forEach(
          (id, file) -> {
            if (isLive(file)) {
              listing.add(id, file.version());
            }
          });
    }

    @Override
    public void fetch(List<String> ids, BiConsumer<String, FetchAnswer> answers) {
      fetched.addAll(ids);
      Map<String, FetchAnswer> found = new LinkedHashMap<>();
      ids.forEach(id -> found.put(id, answer(files.get(id))));
      beforeAnswers.run();
      found.forEach(answers);
    }

    private FetchAnswer answer(@Nullable File file) {
      if (!reachable) {
        return new FetchAnswer.Unknown("no connection");
      }
      if (file == null || !isLive(file) || probesFindNothing) {
        return FetchAnswer.GONE;
      }
      Readers readers =
          file.folders().stream()
              .map(folder -> folderReaders.getOrDefault(folder, Readers.EVERYONE))
              .reduce(Readers.EVERYONE, Readers::intersect);
      return new FetchAnswer.Present(
          RecordContent.ofText(file.text()), readers, file.version(), file.folders());
    }

    @Override
    public Identity identity() {
      return new Identity(name);
    }

    @Override
    public Traits traits() {
      return new Traits(PAGE, false);
    }

    @Override
    public Optional<Feed> feed() {
      return offered.contains(Capability.FEED) ? Optional.of(this) : Optional.empty();
    }

    @Override
    public Optional<Trash> trash() {
      return offered.contains(Capability.TRASH) ? Optional.of(this::listTrash) : Optional.empty();
    }

    private void listTrash(Consumer<List<String>> pages) {
      call("trash", false);
      List<String> ids =
          files.entrySet().stream()
              .filter(file -> !isLive(file.getValue()))
              .map(Map.Entry::getKey)
              .toList();
      for (int from = 0; from < ids.size(); from += PAGE) {
        pages.accept(ids.subList(from, Math.min(ids.size(), from + PAGE)));
      }
    }

    @Override
    public Optional<String> start() {
      call("start", feedIsDown);
      started = !refusesFeed;
      return refusesFeed ? Optional.empty() : Optional.of(epoch + ":" + log.size());
    }

    @Override
    public End read(String position, Feed.Reader reader) {
      call("read", feedIsDown);
      if (!position.startsWith(epoch + ":")) {
        return End.EXPIRED;
      }
      for (int next = Integer.parseInt(position.substring(position.indexOf(':') + 1));
          next < log.size();
          next++) {
        log.get(next).accept(reader);
        reader.reached(epoch + ":" + (next + 1));
        afterFeedPage.run();
      }
      return End.DRAINED;
    }

    @Override
    public Duration pace() {
      return Duration.ofSeconds(5);
    }

    @Override
    public String misses() {
      return "whatever is removed unannounced";
    }

    @Override
    public OptionalLong retainedBytes() {
      return started ? OptionalLong.of(4096) : OptionalLong.empty();
    }

    @Override
    public boolean drop() {
      boolean was = started;
      started = false;
      expireFeed();
      return was;
    }
  }

  /** Finds a drive by the name in its config. */
  public static final class Type implements SourceType {
    @Override
    public String name() {
      return "memory";
    }

    @Override
    public List<Option<?>> options() {
      return List.of(Option.text("drive", "Its name."));
    }

    @Override
    public boolean trustsRecreation() {
      return true;
    }

    @Override
    public boolean reconcilesOnEverySync() {
      return false;
    }

    @Override
    public Source open(Settings settings, ConnectorContext context) {
      return DRIVES.get(settings.required("drive", "a name")).source;
    }
  }
}
