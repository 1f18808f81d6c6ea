package dev.staygone.ledger;

import java.time.Instant;
import java.util.Optional;

/** The latest audit of each of our own sinks. */
public final class AuditLog {
  private final Sql sql;
  private final SourceLedger source;

  AuditLog(Sql sql, SourceLedger source) {
    this.sql = sql;
    this.source = source;
  }

  /**
   * What an audit found.
   *
   * @param repaired whether it queued the repairs
   */
  public record Entry(Instant at, long ghosts, long missing, long outdated, boolean repaired) {
    /** Stands in for the latest, to make another due at once. */
    public static final Entry DUE = new Entry(Instant.EPOCH, 0, 0, 0, false);
  }

  public Optional<Entry> latest(int sink) {
    return sql.first(
        "select at, ghosts, missing, outdated, repaired from staygone_audit where source = ? and sink = ?",
        row -> new Entry(row.time(), row.number(), row.number(), row.number(), row.flag()),
        source.id(),
        sink);
  }

  public void put(int sink, Entry entry) {
    sql.update("delete from staygone_audit where source = ? and sink = ?", source.id(), sink);
    sql.update(
        "insert into staygone_audit (source, sink, at, ghosts, missing, outdated, repaired) values (?, ?, ?, ?, ?, ?, ?)",
        source.id(),
        sink,
        entry.at(),
        entry.ghosts(),
        entry.missing(),
        entry.outdated(),
        entry.repaired());
  }
}
