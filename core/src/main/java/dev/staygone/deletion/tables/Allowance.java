package dev.staygone.deletion.tables;

import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.time.Duration;
import java.time.Instant;

/**
 * Counts a source's recent deletions that no operator approved, in the ledger or in one adopted
 * store.
 */
public sealed class Allowance {
  /** Stands for the ledger, where a store's number is asked for. */
  public static final int LEDGER = 0;

  private static final Duration LONGEST_PERIOD = Duration.ofHours(24);
  private static final int ROWS_IN_PERIOD = 1000;

  private final SqlReader sql;
  final SourceLedger source;
  final int store;

  private Allowance(ReadTransaction tx, int store) {
    this.store = store;
    this.sql = tx.sql();
    this.source = tx.source();
  }

  public static Allowance in(ReadTransaction tx, int store) {
    return new Allowance(tx, store);
  }

  public static Writer in(WriteTransaction tx, int store) {
    return new Writer(tx, store);
  }

  public long spent(Instant now, Duration period) {
    return sql.number(
        "select sum(deletions) from staygone_spending where slot between ? and ? and store = ? and at > ?",
        source.slot(0),
        source.lastSlot(),
        store,
        now.minus(period));
  }

  long newest() {
    return sql.number(
        "select max(slot) from staygone_spending where slot between ? and ? and store = ?",
        source.slot(0),
        source.lastSlot(),
        store);
  }

  public static final class Writer extends Allowance {
    private final WriteTransaction tx;
    private final SqlWriter sql;

    private Writer(WriteTransaction tx, int store) {
      super(tx, store);
      this.tx = tx;
      this.sql = tx.sql();
    }

    /** Refunds deletions that were just counted, and turned out to be moves or did not happen. */
    public void refund(long deletions) {
      sql.update(
          "update staygone_spending set deletions = case when deletions > ? then deletions - ? else 0 end where slot = ?",
          deletions,
          deletions,
          newest());
    }

    /** A busy feed deletes many times a second, so deletions that are close in time share a row. */
    public void spend(long deletions, Duration period) {
      if (sql.update(
              "update staygone_spending set deletions = deletions + ? where slot = ? and at > ?",
              deletions,
              newest(),
              tx.now().minus(period.dividedBy(ROWS_IN_PERIOD)))
          > 0) {
        return;
      }
      sql.update(
          "delete from staygone_spending where slot between ? and ? and at <= ?",
          source.slot(0),
          source.lastSlot(),
          tx.now().minus(LONGEST_PERIOD));
      sql.update(
          "insert into staygone_spending (slot, store, at, deletions) values (?, ?, ?, ?)",
          source.slot(tx.nextSequence()),
          store,
          tx.now(),
          deletions);
    }
  }
}
