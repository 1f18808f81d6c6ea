package dev.staygone.ledger;

import java.time.Duration;
import java.time.Instant;

/** The deletions that were found some other way than by a listing, over the last 24 hours. */
public final class Allowance {
  private static final Duration PERIOD = Duration.ofHours(24);

  private final Sql sql;
  private final SourceLedger source;

  Allowance(Sql sql, SourceLedger source) {
    this.sql = sql;
    this.source = source;
  }

  public long spent(Instant now) {
    return sql.number(
        "select sum(deletions) from staygone_spending where slot between ? and ? and at > ?",
        source.slot(0),
        source.lastSlot(),
        now.minus(PERIOD));
  }

  /** A busy feed spends many times a second, so each minute's deletions share a row. */
  public void spend(Transaction tx, long deletions) {
    long newest =
        sql.number(
            "select max(slot) from staygone_spending where slot between ? and ?",
            source.slot(0),
            source.lastSlot());
    if (sql.update(
            "update staygone_spending set deletions = deletions + ? where slot = ? and at > ?",
            deletions,
            newest,
            tx.now().minusSeconds(60))
        > 0) {
      return;
    }
    sql.update(
        "delete from staygone_spending where slot between ? and ? and at <= ?",
        source.slot(0),
        source.lastSlot(),
        tx.now().minus(PERIOD));
    sql.update(
        "insert into staygone_spending (slot, at, deletions) values (?, ?, ?)",
        source.slot(tx.draw()),
        tx.now(),
        deletions);
  }
}
