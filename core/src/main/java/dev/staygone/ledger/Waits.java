package dev.staygone.ledger;

import java.time.Instant;
import java.util.List;

/** How long something other than a pass held a source's proof back. Reports are read from it. */
public final class Waits {
  private final Sql sql;
  private final SourceLedger source;

  Waits(Sql sql, SourceLedger source) {
    this.sql = sql;
    this.source = source;
  }

  /** Until it ended, the source was proven no later than {@code since}. */
  public record Wait(Instant since, Instant ended, BreachCause cause) {}

  public void add(long number, Wait wait) {
    sql.update(
        "insert into staygone_wait (slot, since, ended, cause) values (?, ?, ?, ?)",
        source.slot(number),
        wait.since(),
        wait.ended(),
        wait.cause());
  }

  /** Moves back those that end later than this. Each keeps its length. */
  void endBy(Instant time) {
    sql.update(
        "update staygone_wait set since = since - ended + ?, ended = ? where slot between ? and ? and ended > ?",
        time,
        time,
        source.slot(0),
        source.lastSlot(),
        time);
  }

  /** The waits that were under way between these times. */
  public List<Wait> during(Instant from, Instant to) {
    return sql.list(
        "select since, ended, cause from staygone_wait where slot between ? and ? and ended >= ? and since <= ? order by since",
        row -> new Wait(row.time(), row.time(), row.constant(BreachCause.class)),
        source.slot(0),
        source.lastSlot(),
        from,
        to);
  }
}
