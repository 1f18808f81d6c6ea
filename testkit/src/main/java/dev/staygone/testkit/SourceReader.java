package dev.staygone.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.spi.Advice;
import dev.staygone.spi.Body;
import dev.staygone.spi.Feed;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Source;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads a source into plain collections, and checks on the way what every call must honour. */
public final class SourceReader {
  private final Source source;

  public SourceReader(Source source) {
    this.source = source;
  }

  public Listed list() {
    return list(null);
  }

  public Listed list(@Nullable String resumeAt) {
    Listed listed = new Listed();
    source.list(resumeAt, listed);
    return listed;
  }

  public Set<String> ids() {
    return list().versions().keySet();
  }

  /** Fetches in batches of the source's size, and checks that each ID is answered exactly once. */
  public Map<String, FetchAnswer> fetch(List<String> ids) {
    Thread caller = Thread.currentThread();
    Map<String, FetchAnswer> answers = new HashMap<>();
    List<String> answered = new ArrayList<>();
    int size = source.traits().batchSize();
    assertThat(size).as("batch size").isPositive();
    for (int from = 0; from < ids.size(); from += size) {
      source.fetch(
          ids.subList(from, from + Math.min(size, ids.size() - from)),
          (id, answer) -> {
            assertCalledOn(caller);
            answered.add(id);
            answers.put(id, answer);
          });
    }
    assertThat(answered).as("the IDs answered").hasSameSizeAs(ids);
    assertThat(answers.keySet()).as("the IDs answered").isEqualTo(Set.copyOf(ids));
    return answers;
  }

  public FetchAnswer fetch(String id) {
    return Objects.requireNonNull(fetch(List.of(id)).get(id));
  }

  public FetchAnswer.Present present(String id) {
    FetchAnswer answer = fetch(id);
    assertThat(answer).as("the answer about '%s'", id).isInstanceOf(FetchAnswer.Present.class);
    return (FetchAnswer.Present) answer;
  }

  /** The records whose last answer in a bulk read is that they are present. */
  public Map<String, FetchAnswer.Present> readAll() {
    Thread caller = Thread.currentThread();
    Map<String, FetchAnswer.Present> records = new LinkedHashMap<>();
    source
        .bulkRead()
        .orElseThrow()
        .readAll(
            (id, answer) -> {
              assertCalledOn(caller);
              if (answer instanceof FetchAnswer.Present record) {
                records.put(id, record);
              } else {
                records.remove(id);
              }
            });
    return records;
  }

  /** Adds the events since a cursor to a list, and returns the next cursor. */
  public String changes(@Nullable String cursor, List<Source.Event> events) {
    Thread caller = Thread.currentThread();
    return source
        .changeList()
        .orElseThrow()
        .read(
            cursor,
            page -> {
              assertCalledOn(caller);
              events.addAll(page);
            });
  }

  /** Reads the feed from a position to the present. */
  public Fed feed(String position) {
    Fed fed = new Fed(position);
    fed.end = source.feed().orElseThrow().read(position, fed);
    return fed;
  }

  public Set<String> trash() {
    Thread caller = Thread.currentThread();
    Set<String> ids = new HashSet<>();
    source
        .trash()
        .orElseThrow()
        .list(
            page -> {
              assertCalledOn(caller);
              ids.addAll(page);
            });
    return ids;
  }

  /** The body of a record that is text, or a document in UTF-8. */
  public static String text(FetchAnswer.Present record) {
    Body body = record.content().body();
    if (body instanceof Body.Document document) {
      return new String(document.bytes(), UTF_8);
    }
    assertThat(body).isInstanceOf(Body.Text.class);
    return ((Body.Text) body).text();
  }

  private static void assertCalledOn(Thread caller) {
    assertThat(Thread.currentThread()).as("the thread that calls back").isSameAs(caller);
  }

  /** All that one listing said. */
  public static final class Listed implements Source.Listing {
    private final Thread caller = Thread.currentThread();
    private final Map<String, @Nullable String> versions = new LinkedHashMap<>();
    private final Map<String, Set<String>> checkpoints = new LinkedHashMap<>();
    private final Map<String, Problem> unreadable = new TreeMap<>();
    private final List<Advice> warnings = new ArrayList<>();
    private @Nullable Instant asOf;

    @Override
    public void add(String id, @Nullable String version) {
      assertCalledOn(caller);
      versions.put(id, version);
    }

    @Override
    public void checkpoint(String resumeAt) {
      assertCalledOn(caller);
      checkpoints.put(resumeAt, Set.copyOf(versions.keySet()));
    }

    @Override
    public void asOf(Instant time) {
      assertCalledOn(caller);
      asOf = time;
    }

    @Override
    public void warn(Advice warning) {
      assertCalledOn(caller);
      warnings.add(warning);
    }

    @Override
    public void unreadable(String idPrefix, Problem why) {
      assertCalledOn(caller);
      unreadable.put(idPrefix, why);
    }

    /** Each prefix that could not be listed, with the cause. */
    public Map<String, Problem> unreadable() {
      return unreadable;
    }

    public List<Advice> warnings() {
      return warnings;
    }

    public @Nullable Instant asOf() {
      return asOf;
    }

    /** Each ID's last version. */
    public Map<String, @Nullable String> versions() {
      return versions;
    }

    /** Each token, with the IDs that had been listed before it. */
    public Map<String, Set<String>> checkpoints() {
      return checkpoints;
    }
  }

  /** All that one read of a feed said. */
  public static final class Fed implements Feed.Reader {
    private final Thread caller = Thread.currentThread();
    private final List<Source.Event> events = new ArrayList<>();
    private final List<String> containers = new ArrayList<>();
    private boolean anything;
    private String position;
    private Feed.End end = Feed.End.DRAINED;

    private Fed(String position) {
      this.position = position;
    }

    public List<Source.Event> events() {
      return events;
    }

    @Override
    public void events(List<Source.Event> page) {
      assertCalledOn(caller);
      events.addAll(page);
    }

    @Override
    public void container(String id) {
      assertCalledOn(caller);
      containers.add(id);
    }

    @Override
    public void anything() {
      assertCalledOn(caller);
      anything = true;
    }

    @Override
    public void reached(String next) {
      assertCalledOn(caller);
      position = next;
    }

    public List<String> containers() {
      return containers;
    }

    public boolean calledForPass() {
      return anything;
    }

    /** The last that was reached, or else the one that the read began at. */
    public String position() {
      return position;
    }

    public Feed.End end() {
      return end;
    }
  }
}
