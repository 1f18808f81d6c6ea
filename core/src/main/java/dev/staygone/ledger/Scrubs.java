package dev.staygone.ledger;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** How far the bytes of a source's purged records have left the local files. */
public final class Scrubs {
  private final Sql sql;
  private final int source;

  Scrubs(Sql sql, SourceLedger source) {
    this.sql = sql;
    this.source = source.id();
  }

  /**
   * Purges whose bytes may remain.
   *
   * @param purges how many there have ever been
   * @param triedAt when the last scrub ended, with or without success
   */
  public record Owed(long purges, Instant triedAt, Duration took) {}

  public Optional<Owed> owed() {
    return sql.first(
        "select purges, scrubbed_at, scrub_millis from staygone_source where id = ? and purges > scrubbed",
        row -> new Owed(row.number(), row.time(), Duration.ofMillis(row.number())),
        source);
  }

  void notePurge() {
    sql.update("update staygone_source set purges = purges + 1 where id = ?", source);
  }

  public void noteTry(Instant ended, Duration took) {
    sql.update(
        "update staygone_source set scrubbed_at = ?, scrub_millis = ? where id = ?",
        ended,
        took.toMillis(),
        source);
  }

  public void settle(Owed owed) {
    sql.update("update staygone_source set scrubbed = ? where id = ?", owed.purges(), source);
  }
}
