package dev.staygone.spi;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A store that we keep in step with the ledger.
 *
 * <p>A sink must {@link #claim} its store and {@link #apply} changes. Everything else is optional.
 *
 * <h2>What the engine guarantees</h2>
 *
 * <ul>
 *   <li>{@link #claim} comes before {@link #apply}, and may come again at any time.
 *   <li>Only one thread at a time, across all processes, is in either. Searches and inventories run
 *       beside them.
 *   <li>A change is delivered until {@link #apply} has acknowledged it, so it may arrive twice.
 *   <li>An exception delays this sink and no other. A {@link Problem} is shown to the user. Of any
 *       other exception, only the class and the stack are.
 * </ul>
 *
 * <h2>What a sink must do</h2>
 *
 * <ul>
 *   <li>Hold no lock between calls that would keep another process out.
 *   <li>Call back only on the calling thread, before the call returns, and let whatever a callback
 *       throws pass through.
 *   <li>Contact nothing in the methods that return a flag or an {@code Optional}.
 * </ul>
 */
public interface Sink extends AutoCloseable {
  /**
   * Creates the store if it is missing, and binds it to this ledger.
   *
   * @return the store's identity. It changes if the store is lost and created anew, which makes the
   *     engine deliver every record again.
   * @throws Problem if the store cannot be reached or, as bad input, if it belongs to another
   *     ledger or has another vector size
   */
  String claim(String ledgerId);

  /**
   * Makes the store match these changes, which name distinct records. They are durable on return,
   * and safe to repeat. A change whose fence is lower than one already seen for its record is
   * dropped, where the store allows.
   *
   * @return those of the changes' keys that failed on their own, and must be tried again
   * @throws Problem for an outage, after which any of the changes may or may not have been made
   */
  Set<Hash> apply(List<Change> changes);

  /**
   * Present when the settings say where the store is. Without it, the sink's name stands for that.
   */
  default Optional<Location> location() {
    return Optional.empty();
  }

  /**
   * Present when the store keeps the number of its latest batch, which shows a ledger that went
   * back in time.
   */
  default Optional<BatchMarks> batchMarks() {
    return Optional.empty();
  }

  /**
   * Names the form in which the sink writes records. When it differs from the last time, the engine
   * delivers every live record again, behind any deletions and with the vectors that it has cached.
   */
  default String layout() {
    return "";
  }

  /** Whether it is on this machine's disk, where workers elsewhere cannot reach it. */
  default boolean isLocal() {
    return false;
  }

  /** Whether each chunk must come with a vector in {@link ConnectorContext#space}. */
  default boolean takesVectors() {
    return false;
  }

  /** Present when the store can be read back for an audit. */
  default Optional<Inventory> inventory() {
    return Optional.empty();
  }

  /**
   * Present when the store can be read back for an erasure. Without it, every request stays
   * pending.
   */
  default Optional<ErasableCopy> erasableCopy() {
    return Optional.empty();
  }

  /** Present when the store is a PostgreSQL table that can be guarded. */
  default Optional<PostgresTable> postgresTable() {
    return Optional.empty();
  }

  /** Present when {@code doctor} can see whose the store is. */
  default Optional<Ownership> ownership() {
    return Optional.empty();
  }

  /** Present when {@code search} can query this store. */
  default Optional<KeywordIndex> keywordIndex() {
    return Optional.empty();
  }

  /** Present when {@code search} can also query this store by vector. */
  default Optional<VectorIndex> vectorIndex() {
    return Optional.empty();
  }

  @Override
  default void close() {}

  /**
   * As the cause of a {@link Problem} from {@link #apply}, says that the store is up and turned the
   * batch down for some of its records. The engine then sends the others without them.
   */
  final class BatchRefused extends Exception {
    private static final long serialVersionUID = 1;
  }

  /**
   * As the cause of a {@link Problem} from {@link #claim}, says that the store is this ledger's and
   * has only the wrong size of vector. The engine then sends it nothing but removals.
   */
  final class WrongSize extends Exception {
    private static final long serialVersionUID = 1;

    private final String store;

    /** Takes the identity that the claim would have returned. */
    public WrongSize(String store) {
      this.store = store;
    }

    public String store() {
      return store;
    }
  }

  /** One record's state, to be copied to the store. */
  sealed interface Change {
    /** The record's keyed hash, unique across sources. */
    Hash key();

    /** A ledger number that rises with each change of this record. */
    long fence();
  }

  /** Replaces all of a record's chunks, of which there may be none. */
  record Put(Hash key, long fence, Revision revision) implements Change {}

  /** Leaves nothing of the record but its key and fence. */
  record Remove(Hash key, long fence) implements Change {}

  /**
   * One revision of a record, ready to index.
   *
   * @param vectors one for each chunk where the sink takes vectors, and otherwise none
   * @param fields the record's other data
   * @param places one for each chunk, or none where no chunk has a heading or a page
   */
  record Revision(
      String source,
      String id,
      long number,
      String title,
      List<String> chunks,
      Readers readers,
      List<float[]> vectors,
      Map<String, String> fields,
      List<ChunkPlace> places) {
    private static final int SHORT_FIELDS = 4000;

    public Revision(
        String source,
        String id,
        long number,
        String title,
        List<String> chunks,
        Readers readers,
        List<float[]> vectors) {
      this(source, id, number, title, chunks, readers, vectors, Map.of(), List.of());
    }

    public Revision(
        String source, String id, long number, String title, List<String> chunks, Readers readers) {
      this(source, id, number, title, chunks, readers, List.of());
    }

    /**
     * The fields that are small enough to store with every chunk. They are the URL and then the
     * shortest others, up to 4,000 characters of names and values in all.
     */
    public Map<String, String> shortFields() {
      if (fields.isEmpty()) {
        return Map.of();
      }
      List<Map.Entry<String, String>> byRank = new ArrayList<>(new TreeMap<>(fields).entrySet());
      byRank.sort(
          Comparator.comparingInt(
              field -> field.getKey().equalsIgnoreCase("url") ? 0 : field.getValue().length()));
      Map<String, String> kept = new TreeMap<>();
      int room = SHORT_FIELDS;
      for (Map.Entry<String, String> field : byRank) {
        int length = field.getKey().length() + field.getValue().length();
        if (length <= room) {
          kept.put(field.getKey(), field.getValue());
          room -= length;
        }
      }
      return kept;
    }

    public ChunkPlace placeOf(int position) {
      return places.isEmpty() ? ChunkPlace.NONE : places.get(position);
    }
  }

  /** What the store really holds. It is read beside deliveries, after a {@link #claim}. */
  interface Inventory {
    /**
     * Reports every record of the source that the store holds, in any order and in bounded memory.
     * That includes one with no chunks, and chunks that came back behind a fence. A key may repeat.
     *
     * @throws Problem if any part could not be read
     */
    void scan(String source, Consumer<Stored> records);
  }

  /** An inventory that also reads what the records say, and who may read them. */
  interface FullInventory extends Inventory {
    /** Also reports every chunk of those records, in any order. */
    void scan(String source, Consumer<Stored> records, Consumer<Chunk> chunks);

    @Override
    default void scan(String source, Consumer<Stored> records) {
      scan(source, records, chunk -> {});
    }
  }

  /**
   * One chunk as a store has it. Title, readers and fields are null where the store does not keep
   * them with this chunk.
   *
   * @param fields are compared with {@link Revision#shortFields}
   */
  record Chunk(
      Hash key,
      int position,
      String text,
      @Nullable String title,
      @Nullable Readers readers,
      @Nullable Map<String, String> fields) {
    public Chunk(
        Hash key, int position, String text, @Nullable String title, @Nullable Readers readers) {
      this(key, position, text, title, readers, null);
    }

    /** A row that no delivery can have written, and that so matches no record. */
    public static Chunk malformed(Hash key) {
      return new Chunk(key, -1, "", null, null);
    }
  }

  /** What a sink points at. Finding that out contacts nothing. */
  interface Location {
    static Location of(String address) {
      return () -> address;
    }

    /** Says to a person where the store is. The ledger keeps it, so it must hold no secret. */
    String address();

    /** Equal for two sinks that point at one store. The ledger keeps only its keyed hash. */
    default String identity() {
      return address();
    }

    /**
     * Asked when a claim gives the identity of a store that was last seen at another address.
     * Answers whether that is this very store, and not the original of which this is a copy.
     */
    default boolean movedFrom(String address) {
      return false;
    }

    /**
     * Where the place follows the sink's name, brings along the store that a sink of another name
     * had at this address. Returns whether it did.
     */
    default boolean takeOver(String address) {
      return false;
    }
  }

  /** The store's own record of how far deliveries have come. It is used after a {@link #claim}. */
  interface BatchMarks {
    /** The highest batch number that the store has recorded, or 0. */
    long latest();

    /** Does what {@link Sink#apply} does, and keeps the batch's number. */
    Set<Hash> apply(List<Change> changes, long batch);

    /**
     * Reports the fence of every key, live or removed, in any order and in bounded memory. A key
     * may repeat.
     */
    void fences(ObjLongConsumer<Hash> fences);
  }

  /**
   * One revision as a store has it.
   *
   * @param whole false where some of its chunks are missing
   */
  record Stored(Hash key, String id, long revision, boolean whole) {}

  /** What {@link #claim} would find. It creates and changes nothing. */
  interface Ownership {
    /**
     * The ledger that the store is bound to, or nothing where any may claim it.
     *
     * @throws Problem if it cannot be reached, or no ledger could claim it
     */
    Optional<String> ledgerId();
  }

  /** Keyword search over what has been applied. */
  interface KeywordIndex {
    /**
     * Offers matches, best first and one for each record, until {@code wantsMore} returns false or
     * none is left. The query is plain text, never syntax, and any of its words may match.
     */
    void search(String query, Predicate<Match> wantsMore);

    /** The same, and it may leave out the records that do not pass the filter. */
    default void search(String query, SearchFilter filter, Predicate<Match> wantsMore) {
      search(query, wantsMore);
    }

    /** Whether the query has a quoted phrase, which every match then holds. */
    default boolean hasPhrase(String query) {
      return false;
    }

    /**
     * One revision's chunks from a position up to, and not including, another. There are none if
     * the index has another revision.
     */
    default List<Passage> passages(Hash key, long revision, int from, int to) {
      return List.of();
    }

    /** One revision's chunks that match the query, best first. */
    default List<Passage> bestPassages(Hash key, long revision, String query, int limit) {
      return List.of();
    }
  }

  /** Vector search over what has been applied in {@link ConnectorContext#space}. */
  interface VectorIndex {
    /**
     * Offers matches whose cosine is at least the floor, nearest first and one for each record,
     * until {@code wantsMore} returns false or none is left.
     */
    void search(float[] query, float floor, Predicate<Match> wantsMore);

    /** The same, and it may leave out the records that do not pass the filter. */
    default void search(
        float[] query, float floor, SearchFilter filter, Predicate<Match> wantsMore) {
      search(query, floor, wantsMore);
    }
  }

  /**
   * A record's best chunk. The engine checks it against the ledger before anyone sees it.
   *
   * @param exact whether the record holds an identifier or a number of the query whole. No match by
   *     meaning is ranked above it.
   */
  record Match(
      Hash key,
      String source,
      long revision,
      String title,
      String text,
      float score,
      int position,
      ChunkPlace place,
      boolean exact) {
    public Match(
        Hash key,
        String source,
        long revision,
        String title,
        String text,
        float score,
        int position,
        ChunkPlace place) {
      this(key, source, revision, title, text, score, position, place, false);
    }

    public Match(Hash key, String source, long revision, String title, String text, float score) {
      this(key, source, revision, title, text, score, 0, ChunkPlace.NONE);
    }
  }

  /** One chunk of a record, with its position from 0. */
  record Passage(int position, String text, ChunkPlace place) {}
}
