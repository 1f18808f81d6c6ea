package dev.staygone.spi;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A system that we pull records from.
 *
 * <p>The engine may call one source from several threads. A source calls back only on the thread
 * that called it, and lets whatever the callback throws pass through unchanged.
 */
public interface Source extends AutoCloseable {
  /**
   * Lists every ID. Returning means that the listing reached its end marker.
   *
   * @param resumeAt a token that this source gave to {@link Listing#checkpoint}, or null to begin
   * @throws Problem if any part could not be read: a short listing never stands in for an error
   */
  void list(@Nullable String resumeAt, Listing listing);

  /**
   * Asks the source, now, about each of these distinct IDs, and answers each once, in any order.
   * This is both the fetch and the probe. A failure is {@link FetchAnswer.Unknown}, not an
   * exception. Only a few bodies may be in memory at a time.
   */
  void fetch(List<String> ids, BiConsumer<String, FetchAnswer> answers);

  /**
   * The same, which is what the engine calls. An export first gives the time of the very version
   * that answers, as to {@link Listing#asOf}, since it may have been replaced since its listing.
   */
  default void fetch(
      List<String> ids, Consumer<Instant> asOf, BiConsumer<String, FetchAnswer> answers) {
    fetch(ids, answers);
  }

  Traits traits();

  /** Known from the config alone. */
  Identity identity();

  /** Whether it is on this machine's disk, where workers elsewhere would find something else. */
  default boolean isLocal() {
    return false;
  }

  /** Present when the source can say what changed since a cursor. */
  default Optional<ChangeList> changeList() {
    return Optional.empty();
  }

  /** Present when the source reports removals as they happen. */
  default Optional<Feed> feed() {
    return Optional.empty();
  }

  /** Present when the source can list what is in its trash. */
  default Optional<Trash> trash() {
    return Optional.empty();
  }

  /** A well-formed ID that names no record, for {@code doctor} to probe. */
  default String absentId() {
    return "staygone-doctor-absent";
  }

  /** What {@code doctor} should know beyond a listing and two probes. It changes nothing. */
  default List<DoctorFinding> diagnose() {
    return List.of();
  }

  /** Present when the source can be listed in parts. Then {@link #list} is never called. */
  default Optional<Partitions> partitions() {
    return Optional.empty();
  }

  /** Present when reading everything once is cheaper than several calls of {@link #fetch}. */
  default Optional<BulkRead> bulkRead() {
    return Optional.empty();
  }

  @Override
  default void close() {}

  /**
   * What the engine needs to know to ask well.
   *
   * @param batchSize the most IDs to pass to one {@link #fetch}
   * @param orderedVersions whether a version that is an integer only ever rises
   * @param expectsReaders whether a record that names no readers is public only while no record
   *     names any
   */
  record Traits(int batchSize, boolean orderedVersions, boolean expectsReaders) {
    public Traits(int batchSize, boolean orderedVersions) {
      this(batchSize, orderedVersions, false);
    }
  }

  /**
   * What a source is, whatever the config calls it. The ledger keeps only keyed hashes of these. A
   * change to either makes every record out of date, so neither may move with a credential, a rate
   * limit or the spelling of a path.
   *
   * @param location what it points at, such as a folder's absolute path. Two sources with one
   *     location have the same record under the same ID.
   * @param mapping every setting that shapes a record's text, title, fields or readers
   */
  record Identity(String location, String mapping) {
    /** For a source that has no setting which shapes its records. */
    public Identity(String location) {
      this(location, "");
    }

    /**
     * Adds one setting to the mapping. A null or an empty list adds nothing, so that a setting
     * which a later release brings leaves alone those who do not use it.
     */
    public Identity with(String setting, @Nullable String value) {
      return with(setting, value == null ? List.of() : List.of(value));
    }

    /** The order of the values counts, so sort those whose order means nothing. */
    public Identity with(String setting, List<String> values) {
      StringBuilder longer = new StringBuilder(mapping);
      for (String value : values) {
        longer.append(setting).append('=').append(value.length()).append(':').append(value);
      }
      return new Identity(location, longer.toString());
    }

    /**
     * The part of the mapping that says where IDs come from. A source adds that first, as {@code
     * id}.
     */
    public String naming() {
      Matcher part = Pattern.compile("id=(\\d{1,9}):").matcher(mapping);
      int end = 0;
      while (part.region(end, mapping.length()).lookingAt()) {
        end = Math.min(mapping.length(), part.end() + Integer.parseInt(part.group(1)));
      }
      return mapping.substring(0, end);
    }
  }

  /** Receives a listing. An ID may repeat, and then its last version counts. */
  interface Listing {
    /** The version must change whenever the record does. It is null where the listing has none. */
    void add(String id, @Nullable String version);

    /** Everything before this token has been added, so a listing cut off later may resume here. */
    void checkpoint(String resumeAt);

    /** Something that a person should look at, although the listing is whole. */
    default void warn(Advice warning) {}

    /** The listing shows the source as it was at this time, as an export does. */
    void asOf(Instant time);

    /**
     * The IDs that begin like this could not be listed, and the rest of the listing is whole. Live
     * records among them are probed, and do not count against the cap.
     */
    default void unreadable(String idPrefix, Problem why) {
      throw why;
    }
  }

  /** An {@code updated_after} query or a feed. */
  interface ChangeList {
    /**
     * Reads to the end, a page at a time.
     *
     * @param cursor what an earlier call returned, or null for everything
     * @return the next cursor, which the engine keeps only once every event is dealt with
     * @throws Problem if any page could not be read
     */
    String read(@Nullable String cursor, Consumer<List<Event>> pages);
  }

  /**
   * Names an ID to ask about, and proves nothing more.
   *
   * @param version lets the engine skip the question if it has that version. Null for a removal,
   *     trash or permission event, and where the change list has none.
   */
  record Event(String id, @Nullable String version) {}

  /** What has been trashed or archived. The engine asks about those that it holds as live. */
  interface Trash {
    /**
     * Reads to the end, a page of IDs at a time.
     *
     * @throws Problem if any page could not be read
     */
    void list(Consumer<List<String>> pages);
  }

  /** Hash buckets, or the source's own partitions. Several may be listed side by side. */
  interface Partitions {
    /**
     * Names every part that exists now.
     *
     * @throws Problem if any could not be named
     */
    List<String> names();

    /** Lists one part, as {@link Source#list} does the whole. */
    void list(String part, @Nullable String resumeAt, Listing listing);
  }

  /** Reads every record in one go. */
  interface BulkRead {
    /**
     * An ID may repeat, and then its last answer counts.
     *
     * @throws Problem if any part could not be read
     */
    void readAll(BiConsumer<String, FetchAnswer.Present> records);

    /**
     * The same, which is what the engine calls. An export first gives its time, and also answers
     * about rows that are marked as deleted.
     */
    default void readAll(Consumer<Instant> asOf, BiConsumer<String, FetchAnswer> answers) {
      readAll(answers::accept);
    }
  }
}
