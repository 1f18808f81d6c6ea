package dev.staygone.ledger;

import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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
   * @param repaired whether it made repairs where any were needed, and then read the sink back with
   *     no fault left
   */
  public record Entry(Instant at, long ghosts, long missing, long outdated, boolean repaired) {}

  /**
   * How far a sink is proven.
   *
   * @param cleanAt when the last audit began that left it with nothing it should not serve
   * @param demanded whether something has made that audit worthless
   * @param exposed whether it is known to serve what no change of the ledger accounts for
   * @param failure why the latest audit did not leave it clean
   */
  public record Standing(
      @Nullable Instant cleanAt, boolean demanded, boolean exposed, @Nullable String failure) {}

  public Optional<Entry> latest(int sink) {
    return sql.first(
        "select at, ghosts, missing, outdated, repaired from staygone_audit where source = ? and sink = ? and at > 0",
        row -> new Entry(row.time(), row.number(), row.number(), row.number(), row.flag()),
        source.id(),
        sink);
  }

  public Standing standing(int sink) {
    return sql.first(
            "select clean_at, demanded, exposed, failure from staygone_audit where source = ? and sink = ?",
            row -> new Standing(row.timeOrNull(), row.number() > 0, row.flag(), row.textOrNull()),
            source.id(),
            sink)
        .orElse(new Standing(null, false, false, null));
  }

  public void put(int sink, Entry entry) {
    set(
        sink,
        "(at, ghosts, missing, outdated, repaired) = (?, ?, ?, ?, ?)",
        entry.at(),
        entry.ghosts(),
        entry.missing(),
        entry.outdated(),
        entry.repaired());
  }

  /** Makes an audit due at once. */
  public void demand(Transaction tx, int sink) {
    set(sink, "demanded = ?", tx.draw());
  }

  /** A demand that came after the audit had read this number stands. */
  public void markClean(int sink, Instant began, long number) {
    set(
        sink,
        "clean_at = ?, exposed = 0, failure = null, demanded = case when demanded > ? then demanded else 0 end",
        began,
        number);
  }

  public void markFailed(int sink, String failure, boolean exposed) {
    set(sink, "failure = ?, exposed = exposed | ?", failure, exposed);
  }

  private void set(int sink, String assignments, Object... values) {
    sql.update(
        "insert into staygone_audit (source, sink, at, ghosts, missing, outdated, repaired) values (?, ?, 0, 0, 0, 0, 0) on conflict do nothing",
        source.id(),
        sink);
    sql.update(
        "update staygone_audit set " + assignments + " where source = ? and sink = ?",
        Stream.concat(Stream.of(values), Stream.of(source.id(), sink)).toArray());
  }
}
