package dev.staygone.ledger;

import dev.staygone.gate.DeletionCause;
import dev.staygone.spi.Hash;
import dev.staygone.storage.sql.BulkInsert;
import dev.staygone.storage.sql.SqlReader;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A change that must survive the restore of a backup. It holds no ID and no content. */
public record JournalEntry(
    long number, Kind kind, Hash key, long generation, @Nullable DeletionCause cause, Instant at) {
  private static final String COLUMNS = "slot, kind, key, generation, cause, at";

  enum Kind {
    DELETED,
    RESTORED,
    RECREATED,
    NARROWED,
    ERASED,
    /**
     * The entry's key is the data subject's. Its generation is 1 if the erasure applies to every
     * source.
     */
    SUBJECT_ERASED
  }

  static void add(WriteTransaction tx, List<JournalEntry> entries) {
    BulkInsert.run(
        tx.sql(),
        "staygone_journal (" + COLUMNS + ")",
        "on conflict do nothing",
        entries,
        one ->
            SqlReader.values(
                tx.source().slot(one.number),
                one.kind,
                one.key,
                one.generation,
                one.cause,
                one.at));
  }

  public static List<JournalEntry> after(ReadTransaction tx, long number, int limit) {
    return after(tx, "", number, limit);
  }

  public static List<JournalEntry> erasuresAfter(ReadTransaction tx, long number, int limit) {
    return after(tx, "kind = 'erased' and ", number, limit);
  }

  public static long lastNumber(ReadTransaction tx) {
    return tx.sql()
        .first(
            "select slot from staygone_journal where slot between ? and ? order by slot desc limit 1",
            row -> tx.source().numberIn(row.number()),
            tx.source().slot(0),
            tx.source().lastSlot())
        .orElse(0L);
  }

  private static List<JournalEntry> after(ReadTransaction tx, String only, long number, int limit) {
    return tx.sql()
        .list(
            "select "
                + COLUMNS
                + " from staygone_journal where "
                + only
                + "slot > ? and slot <= ? order by slot limit ?",
            row ->
                new JournalEntry(
                    tx.source().numberIn(row.number()),
                    row.constant(Kind.class),
                    row.hash(),
                    row.number(),
                    row.constantOrNull(DeletionCause.class),
                    row.time()),
            tx.source().slot(number),
            tx.source().lastSlot(),
            limit);
  }

  /** How many deletions were committed from one time up to another. */
  static long deletions(ReadTransaction tx, Instant from, Instant to) {
    return tx.sql()
        .number(
            "select count(*) from staygone_journal where slot between ? and ? and kind = ? and at >= ? and at <= ?",
            tx.source().slot(0),
            tx.source().lastSlot(),
            Kind.DELETED,
            from,
            to);
  }

  boolean isIn(ReadTransaction tx) {
    return after(tx, number - 1, 1).contains(this);
  }
}
