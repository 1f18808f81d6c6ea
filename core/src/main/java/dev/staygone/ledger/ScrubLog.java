package dev.staygone.ledger;

import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Tracks whether the local files have been rewritten since a source's last purge. */
public sealed class ScrubLog {
  private final SqlReader sql;
  final int source;

  ScrubLog(ReadTransaction tx) {
    this.sql = tx.sql();
    this.source = tx.source().id();
  }

  /**
   * Purges whose bytes may still be in the files.
   *
   * @param purges how many purges there have ever been
   * @param triedAt when the last rewrite ended, with or without success
   */
  public record Owed(long purges, Instant triedAt, Duration took) {}

  public Optional<Owed> owed() {
    return sql.first(
        "select purges, scrubbed_at, scrub_millis from staygone_source where id = ? and purges > scrubbed",
        row -> new Owed(row.number(), row.time(), Duration.ofMillis(row.number())),
        source);
  }

  public static final class Writer extends ScrubLog {
    private final SqlWriter sql;

    Writer(WriteTransaction tx) {
      super(tx);
      this.sql = tx.sql();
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
}
