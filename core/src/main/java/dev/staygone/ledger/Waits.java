package dev.staygone.ledger;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How long known deletions stayed undone. A pushed source's achieved window is read from it. */
public final class Waits {
  private final Sql sql;
  private final SourceLedger source;

  Waits(Sql sql, SourceLedger source) {
    this.sql = sql;
    this.source = source;
  }

  /** One wait: for a sink, or with no sink for a person to decide a hold. */
  public record Wait(Instant since, Instant ended, @Nullable String sink) {}

  public void add(long number, Wait wait) {
    sql.update(
        "insert into staygone_wait (slot, since, ended, sink) values (?, ?, ?, ?)",
        source.slot(number),
        wait.since(),
        wait.ended(),
        wait.sink());
  }

  /** The waits that were under way between these times. */
  public List<Wait> during(Instant from, Instant to) {
    return sql.list(
        "select since, ended, sink from staygone_wait where slot between ? and ? and ended >= ? and since <= ? order by since",
        row -> new Wait(row.time(), row.time(), row.textOrNull()),
        source.slot(0),
        source.lastSlot(),
        from,
        to);
  }
}
