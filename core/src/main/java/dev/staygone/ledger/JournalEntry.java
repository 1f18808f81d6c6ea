package dev.staygone.ledger;

import dev.staygone.gate.Cause;
import dev.staygone.spi.Hash;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that a ledger from a backup must not forget. It holds no ID and no content. */
record JournalEntry(
    long number, Kind kind, Hash key, long generation, @Nullable Cause cause, Instant at) {
  private static final String COLUMNS = "slot, kind, key, generation, cause, at";

  enum Kind {
    DELETED,
    RESTORED,
    RECREATED,
    NARROWED,
    ERASED,
    /** Its key is a data subject's. Its generation is 1 if the erasure holds for every source. */
    SUBJECT_ERASED
  }

  static void add(Tables tables, List<JournalEntry> entries) {
    BulkInsert.run(
        tables.sql,
        "staygone_journal (" + COLUMNS + ")",
        "on conflict do nothing",
        entries,
        one ->
            Sql.values(
                tables.source.slot(one.number),
                one.kind,
                one.key,
                one.generation,
                one.cause,
                one.at));
  }

  static List<JournalEntry> after(Tables tables, long number, int limit) {
    return after(tables, "", number, limit);
  }

  static List<JournalEntry> erasuresAfter(Tables tables, long number, int limit) {
    return after(tables, "kind = 'erased' and ", number, limit);
  }

  static long lastNumber(Tables tables) {
    return tables
        .sql
        .first(
            "select slot from staygone_journal where slot between ? and ? order by slot desc limit 1",
            row -> tables.source.numberIn(row.number()),
            tables.source.slot(0),
            tables.source.lastSlot())
        .orElse(0L);
  }

  private static List<JournalEntry> after(Tables tables, String only, long number, int limit) {
    return tables.sql.list(
        "select "
            + COLUMNS
            + " from staygone_journal where "
            + only
            + "slot > ? and slot <= ? order by slot limit ?",
        row ->
            new JournalEntry(
                tables.source.numberIn(row.number()),
                row.constant(Kind.class),
                row.hash(),
                row.number(),
                row.constantOrNull(Cause.class),
                row.time()),
        tables.source.slot(number),
        tables.source.lastSlot(),
        limit);
  }

  /** How many deletions were committed from one time up to another. */
  static long deletions(Tables tables, Instant from, Instant to) {
    return tables.sql.number(
        "select count(*) from staygone_journal where slot between ? and ? and kind = ? and at >= ? and at <= ?",
        tables.source.slot(0),
        tables.source.lastSlot(),
        Kind.DELETED,
        from,
        to);
  }

  boolean isIn(Tables tables) {
    return after(tables, number - 1, 1).contains(this);
  }
}
