package dev.staygone.testkit;

import dev.staygone.spi.Advice;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Feed;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Source;
import dev.staygone.spi.SourceType;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A fixture for a system that numbers its records itself. {@link #source} translates between those
 * numbers and the names that a suite gives, so that the system's own tests must show its IDs exact.
 */
public abstract class NumberedFixture implements SourceFixture {
  private final Map<String, String> ids = new ConcurrentHashMap<>();
  private final Map<String, String> names = new ConcurrentHashMap<>();
  private final Map<String, String> unused = new ConcurrentHashMap<>();
  private final AtomicInteger lastUnused = new AtomicInteger(1_000_000_000);
  private final Source source;

  /** The source must have parts, and use no bulk read. */
  protected NumberedFixture(Source real) {
    source = new Translated(real);
  }

  /** Opens a source from its settings. */
  public static Source open(Map<String, Object> settings, Clock clock) {
    SourceType type =
        ServiceLoader.load(SourceType.class).stream()
            .map(ServiceLoader.Provider::get)
            .filter(one -> one.name().equals(settings.get("type")))
            .findFirst()
            .orElseThrow();
    Map<String, Object> own = new HashMap<>(settings);
    own.remove("type");
    return type.open(
        Settings.of("sources.wiki", own, Path.of("")).checked(type.options()),
        new ConnectorContext(Path.of("unused"), clock));
  }

  @Override
  public final Source source() {
    return source;
  }

  /** A name that was never given gets a number that no record has. */
  @Override
  public final String idOf(String name) {
    String id = ids.get(name);
    return id != null ? id : unused.computeIfAbsent(name, this::unusedId);
  }

  /** An ID of the system's own form that no record has. */
  protected String unusedId(String name) {
    return "" + lastUnused.incrementAndGet();
  }

  protected final boolean isNumbered(String name) {
    return ids.containsKey(name);
  }

  protected final void number(String name, String id) {
    ids.put(name, id);
    names.put(id, name);
  }

  private String nameOf(String id) {
    return Objects.requireNonNull(names.get(id), id);
  }

  private List<Source.Event> named(List<Source.Event> events) {
    return events.stream()
        .map(event -> new Source.Event(nameOf(event.id()), event.version()))
        .toList();
  }

  private final class Translated implements Source {
    private final Source real;

    Translated(Source real) {
      this.real = real;
    }

    /** Lists part by part, as the engine does. A token is the part's name and its own token. */
    @Override
    public void list(@Nullable String resumeAt, Listing listing) {
      Partitions partitions = real.partitions().orElseThrow();
      List<String> all = partitions.names();
      List<String> from = resumeAt == null ? List.of() : List.of(resumeAt.split("\n", 2));
      for (String part : all.subList(from.isEmpty() ? 0 : all.indexOf(from.get(0)), all.size())) {
        partitions.list(
            part, from.indexOf(part) == 0 ? from.get(1) : null, new NamedListing(part, listing));
      }
    }

    @Override
    public void fetch(List<String> asked, BiConsumer<String, FetchAnswer> answers) {
      Map<String, String> byId = new LinkedHashMap<>();
      asked.forEach(name -> byId.put(name.equals(absentId()) ? name : idOf(name), name));
      real.fetch(
          List.copyOf(byId.keySet()),
          (id, answer) -> answers.accept(Objects.requireNonNull(byId.get(id)), answer));
    }

    @Override
    public Identity identity() {
      return real.identity();
    }

    @Override
    public Traits traits() {
      return real.traits();
    }

    @Override
    public Optional<ChangeList> changeList() {
      return real.changeList()
          .map(list -> (cursor, pages) -> list.read(cursor, page -> pages.accept(named(page))));
    }

    @Override
    public Optional<Feed> feed() {
      return real.feed().map(NamedFeed::new);
    }

    @Override
    public Optional<Trash> trash() {
      return real.trash()
          .map(
              trash ->
                  pages ->
                      trash.list(
                          page ->
                              pages.accept(
                                  page.stream().map(NumberedFixture.this::nameOf).toList())));
    }

    @Override
    public String absentId() {
      return real.absentId();
    }

    @Override
    public void close() {
      real.close();
    }
  }

  private final class NamedListing implements Source.Listing {
    private final String part;
    private final Source.Listing listing;

    NamedListing(String part, Source.Listing listing) {
      this.part = part;
      this.listing = listing;
    }

    @Override
    public void add(String id, @Nullable String version) {
      listing.add(nameOf(id), version);
    }

    @Override
    public void checkpoint(String resumeAt) {
      listing.checkpoint(part + "\n" + resumeAt);
    }

    @Override
    public void warn(Advice warning) {
      listing.warn(warning);
    }

    @Override
    public void asOf(Instant time) {
      listing.asOf(time);
    }
  }

  private final class NamedFeed implements Feed {
    private final Feed real;

    NamedFeed(Feed real) {
      this.real = real;
    }

    @Override
    public Optional<String> start() {
      return real.start();
    }

    @Override
    public End read(String position, Feed.Reader reader) {
      return real.read(
          position,
          new Feed.Reader() {
            @Override
            public void events(List<Source.Event> page) {
              reader.events(named(page));
            }

            @Override
            public void container(String id) {
              reader.container(id);
            }

            @Override
            public void anything() {
              reader.anything();
            }

            @Override
            public void reached(String next) {
              reader.reached(next);
            }
          });
    }

    @Override
    public Duration pace() {
      return real.pace();
    }

    @Override
    public String misses() {
      return real.misses();
    }
  }
}
