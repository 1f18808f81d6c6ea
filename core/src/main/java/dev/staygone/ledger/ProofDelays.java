package dev.staygone.ledger;

import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.time.Instant;
import java.util.List;

/** How long something other than a pass held a source's proof back. Reports are read from it. */
public sealed class ProofDelays {
  private final SqlReader sql;
  final SourceLedger source;

  ProofDelays(ReadTransaction tx) {
    this.sql = tx.sql();
    this.source = tx.source();
  }

  /** Until it ended, the source was proven no later than {@code since}. */
  public record Delay(Instant since, Instant ended, BreachCause cause) {}

  /** The waits that were under way between these times. */
  public List<Delay> during(Instant from, Instant to) {
    return sql.list(
        "select since, ended, cause from staygone_wait where slot between ? and ? and ended >= ? and since <= ? order by since",
        row -> new Delay(row.time(), row.time(), row.constant(BreachCause.class)),
        source.slot(0),
        source.lastSlot(),
        from,
        to);
  }

  public static final class Writer extends ProofDelays {
    private final SqlWriter sql;

    Writer(WriteTransaction tx) {
      super(tx);
      this.sql = tx.sql();
    }

    public void add(long number, Delay delay) {
      sql.update(
          "insert into staygone_wait (slot, since, ended, cause) values (?, ?, ?, ?)",
          source.slot(number),
          delay.since(),
          delay.ended(),
          delay.cause());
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
  }
}
