package dev.staygone.ledger;

import java.time.Duration;
import java.time.Instant;

/** The deletions from a pulled source that no person approved, by whatever path they were found. */
public final class Allowance {
  private static final Duration LONGEST_PERIOD = Duration.ofHours(24);
  private static final int ROWS_IN_PERIOD = 1000;

  private final Sql sql;
  private final SourceLedger source;

  Allowance(Sql sql, SourceLedger source) {
    this.sql = sql;
    this.source = source;
  }

  public long spent(Instant now, Duration period) {
    return sql.number(
        "select sum(deletions) from staygone_spending where slot between ? and ? and at > ?",
        source.slot(0),
        source.lastSlot(),
        now.minus(period));
  }

  /** Gives back deletions that were just spent, and turned out to be moves. */
  public void refund(long deletions) {
    sql.update(
        "update staygone_spending set deletions = case when deletions > ? then deletions - ? else 0 end where slot = ?",
        deletions,
        deletions,
        newest());
  }

  private long newest() {
    return sql.number(
        "select max(slot) from staygone_spending where slot between ? and ?",
        source.slot(0),
        source.lastSlot());
  }

  /** A busy feed spends many times a second, so deletions that are close in time share a row. */
  public void spend(Transaction tx, long deletions, Duration period) {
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
        "insert into staygone_spending (slot, at, deletions) values (?, ?, ?)",
        source.slot(tx.draw()),
        tx.now(),
        deletions);
  }
}
