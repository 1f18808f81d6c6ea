package dev.staygone.audit.tables;

import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.time.Instant;
import java.util.List;

/** The latest audits of each store that another pipeline writes. It holds only counts. */
public sealed class ForeignAuditLog {
  private static final int KEPT = 30;

  private final SqlReader sql;
  final int source;

  private ForeignAuditLog(ReadTransaction tx) {
    this.sql = tx.sql();
    this.source = tx.source().id();
  }

  public static ForeignAuditLog in(ReadTransaction tx) {
    return new ForeignAuditLog(tx);
  }

  public static Writer in(WriteTransaction tx) {
    return new Writer(tx);
  }

  /** How an audit ended. */
  public enum Ending {
    COMPLETE,
    INCOMPLETE,
    HALTED
  }

  /**
   * What one audit found, in records.
   *
   * @param comparedText false for a store that gives only its IDs
   * @param unsure those that could not be compared
   * @param removed those whose ghost or stale rows it removed
   */
  public record Entry(
      Instant at,
      Ending ending,
      boolean comparedText,
      long records,
      long ghosts,
      long stale,
      long missing,
      long duplicated,
      long unsure,
      long removed) {
    private boolean repeats(Entry earlier) {
      return removed == 0
          && equals(
              new Entry(
                  at,
                  earlier.ending,
                  earlier.comparedText,
                  earlier.records,
                  earlier.ghosts,
                  earlier.stale,
                  earlier.missing,
                  earlier.duplicated,
                  earlier.unsure,
                  earlier.removed));
    }
  }

  /** Oldest first. */
  public List<Entry> of(int store) {
    return sql.list(
        "select at, ending, compared, records, ghosts, stale, missing, duplicated, unsure, removed from staygone_foreign_audit where source = ? and store = ? order by number",
        row ->
            new Entry(
                row.time(),
                row.constant(Ending.class),
                row.flag(),
                row.number(),
                row.number(),
                row.number(),
                row.number(),
                row.number(),
                row.number(),
                row.number()),
        source,
        store);
  }

  public static final class Writer extends ForeignAuditLog {
    private final SqlWriter sql;

    private Writer(WriteTransaction tx) {
      super(tx);
      this.sql = tx.sql();
    }

    /** An audit that found the same as the last replaces it, so that idle runs push nothing out. */
    public void add(int store, Entry entry) {
      List<Entry> earlier = of(store);
      long last =
          sql.number(
              "select max(number) from staygone_foreign_audit where source = ? and store = ?",
              source,
              store);
      long number =
          !earlier.isEmpty() && entry.repeats(earlier.get(earlier.size() - 1)) ? last : last + 1;
      sql.update(
          "delete from staygone_foreign_audit where source = ? and store = ? and (number = ? or number <= ?)",
          source,
          store,
          number,
          number - KEPT);
      sql.update(
          "insert into staygone_foreign_audit (source, store, number, at, ending, compared, records, ghosts, stale, missing, duplicated, unsure, removed) values (?"
              + ", ?".repeat(12)
              + ")",
          source,
          store,
          number,
          entry.at(),
          entry.ending(),
          entry.comparedText(),
          entry.records(),
          entry.ghosts(),
          entry.stale(),
          entry.missing(),
          entry.duplicated(),
          entry.unsure(),
          entry.removed());
    }
  }
}
