package dev.staygone.ledger;

import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.time.Instant;
import java.util.List;

/**
 * The periods in which something other than a pass delayed a source's proof. Window reports read
 * them.
 */
public sealed class ProofDelays {
  private final SqlReader sql;
  final SourceLedger source;

  ProofDelays(ReadTransaction tx) {
    this.sql = tx.sql();
    this.source = tx.source();
  }

  /** Until it ended, the source was proven no later than {@code since}. */
  public record Delay(Instant since, Instant ended, BreachCause cause) {}

  /** The delays that overlap this period. */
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

    /** Moves delays that end after this time back to it. Each keeps its length. */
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
