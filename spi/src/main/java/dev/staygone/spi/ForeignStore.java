package dev.staygone.spi;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Someone else's store, which we only audit. Its configured filter limits both methods. */
public interface ForeignStore extends AutoCloseable {
  /**
   * Gives each row's ID exactly as it is stored, or null for a row that has none. IDs may repeat.
   * It changes nothing, creates nothing, and holds only a page in memory.
   *
   * @throws Problem if any part could not be read
   */
  void scan(Consumer<@Nullable String> ids);

  /**
   * Removes every row whose ID is exactly one of these, of which there are at most 1,000.
   *
   * @throws Problem unless none of them can be read afterwards
   */
  void remove(List<String> ids);

  /**
   * Gets rid of the bytes of removed rows, as far as that is safe in someone else's store. Only a
   * fix that removed an erased record calls it.
   *
   * @return what a receipt may say about the bytes beneath the rows
   * @throws Problem for an outage
   */
  default ErasableCopy.ReadBack compact() {
    return notRewritten("");
  }

  /**
   * Refuses at once where the store allows no removal, so that a fix ends before it has logged or
   * saved anything. It changes nothing.
   *
   * @throws Problem as bad input, with the step that would allow removals
   */
  default void checkWritable() {}

  /**
   * What an audit should say about the store besides its rows. It changes nothing.
   *
   * @throws Problem for an outage
   */
  default List<Advice> warnings() {
    return List.of();
  }

  /**
   * Present while the store may keep the text of deleted rows where no scan sees it, whoever
   * deleted them. Every erasure that concerns the store stays pending until it is empty.
   *
   * @return what remains and what an operator can do, with no ID, content, address or secret
   * @throws Problem for an outage
   */
  default Optional<String> remnants() {
    return Optional.empty();
  }

  /** What {@link #compact} returns if it leaves the files alone. */
  static ErasableCopy.ReadBack notRewritten(String advice) {
    return ErasableCopy.ReadBack.clean(
        ErasableCopy.Check.QUERY,
        "A fix removed their rows.",
        ("The bytes of those rows in its files, which were not rewritten. " + advice).strip());
  }

  /**
   * Present when the settings say where the store is. Without it, the sink's name stands for that.
   */
  default Optional<Sink.Location> location() {
    return Optional.empty();
  }

  /**
   * Present when the store can give each row's text. An audit then also finds stale and duplicated
   * rows, and a fix can be undone.
   */
  default Optional<Rows> rows() {
    return Optional.empty();
  }

  /** Present when the store is a PostgreSQL table that can be guarded. */
  default Optional<PostgresTable> postgresTable() {
    return Optional.empty();
  }

  @Override
  default void close() {}

  /** Reads, removes and restores single rows. The configured filter limits every method. */
  interface Rows {
    /**
     * Gives every row once, in any order. It changes nothing, creates nothing, and holds only a
     * page in memory.
     *
     * @throws Problem if any part could not be read
     */
    void scan(Consumer<Row> rows);

    /**
     * Removes these rows, of which there are at most 1,000. A row that is gone, or whose ID or text
     * has changed since the scan, is left alone.
     *
     * @param save must be given the whole of each row, vector included, before that row is removed
     * @throws Problem if a row that was saved can still be read afterwards
     */
    void remove(List<Row> rows, Consumer<List<SavedRow>> save);

    /**
     * Puts rows back as they were, at most 1,000 at a time. A row that the store has again is left
     * alone, so this is safe to repeat.
     */
    void restore(List<SavedRow> rows);
  }

  /**
   * One row, which is usually one chunk of a record.
   *
   * @param key finds this row again, and is unique in the store
   * @param id the record's ID exactly as it is stored, or null if the row has none
   * @param text null if the row has none
   * @param metadata equal for two rows that have the same metadata, apart from what changes each
   *     time that a record is indexed, such as random IDs and dates
   */
  record Row(String key, @Nullable String id, @Nullable String text, String metadata) {}

  /**
   * A removed row. The engine stores it until the purge, so later versions must still read it.
   *
   * @param key as in {@link Row}
   * @param data all that is needed to put the row back, in a form of the store's own choosing
   */
  record SavedRow(String key, String data) {}
}
