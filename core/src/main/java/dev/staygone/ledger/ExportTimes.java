package dev.staygone.ledger;

import dev.staygone.spi.Problem;
import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Tracks the time of the last export that was read, so that an older export cannot undo deletions.
 */
public sealed class ExportTimes {
  private final SqlReader sql;
  final SourceLedger source;

  ExportTimes(ReadTransaction tx) {
    this.sql = tx.sql();
    this.source = tx.source();
  }

  /** An export that is older than the last one read. */
  public record Older(Instant time, Instant lastRead) {}

  private record Read(Instant time, Instant firstSeen) {
    /** A file that is dated in the future counts as of the time when it was first seen. */
    Instant asOf() {
      return Collections.min(List.of(time, firstSeen));
    }
  }

  Optional<Read> last() {
    return sql.first(
        "select export_time, export_seen from staygone_source where id = ? and export_time is not null",
        row -> new Read(row.time(), row.time()),
        source.id());
  }

  Optional<Instant> lastRead() {
    return last().map(Read::asOf);
  }

  public Optional<Older> findOlder(Instant time) {

    return last().map(Read::asOf).filter(time::isBefore).map(lastRead -> new Older(time, lastRead));
  }

  /** Throws if this export is older than the last one read. */
  public void requireCurrent(Instant time) {
    Optional<Older> older = findOlder(time);
    if (older.isPresent()) {
      throw Problem.failed(
          "The export of source '%s' is from %s, and one from %s was read before. Its answers are not taken."
              .formatted(source.name(), time, older.get().lastRead()),
          "Put a newer export in its place, then run: staygone sync " + source.name());
    }
  }

  public static final class Writer extends ExportTimes {
    private final WriteTransaction tx;
    private final SqlWriter sql;

    Writer(WriteTransaction tx) {
      super(tx);
      this.tx = tx;
      this.sql = tx.sql();
    }

    /**
     * Restores the last export's time from the journal, so that an older export is still refused.
     */
    void recall(Instant time) {
      if (!time.isAfter(tx.now()) && findOlder(time).isEmpty()) {
        accept(time, time);
      }
    }

    /**
     * Accepts an export that answers a fetch rather than a listing. Older exports are refused from
     * then on.
     */
    public void admit(Instant time) {
      requireCurrent(time);
      if (tx.state().olderExport == null) {
        accept(time, tx.now());
      }
    }

    /** Refuses all of the source's answers until a newer export is accepted. */
    public void refuse(Older export) {
      tx.state().olderExport = export.time();
    }

    /** Makes this the last export read, and returns the time as of which it shows the source. */
    public Instant accept(Instant time, Instant seen) {
      Read read = last().filter(known -> known.time().equals(time)).orElse(new Read(time, seen));
      sql.update(
          "update staygone_source set export_time = ?, export_seen = ? where id = ?",
          read.time(),
          read.firstSeen(),
          source.id());
      tx.state().olderExport = null;
      return read.asOf();
    }

    void forget() {
      sql.update("update staygone_source set export_time = null where id = ?", source.id());
      tx.state().olderExport = null;
    }
  }
}
