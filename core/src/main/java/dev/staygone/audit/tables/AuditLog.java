package dev.staygone.audit.tables;

import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The latest audit of each managed sink. */
public sealed class AuditLog {
  private final SqlReader sql;
  final SourceLedger source;

  private AuditLog(ReadTransaction tx) {
    this.sql = tx.sql();
    this.source = tx.source();
  }

  public static AuditLog in(ReadTransaction tx) {
    return new AuditLog(tx);
  }

  public static Writer in(WriteTransaction tx) {
    return new Writer(tx);
  }

  /**
   * What an audit found.
   *
   * @param repaired whether a fix was requested, and a second reading found no fault left
   */
  public record Entry(Instant at, long ghosts, long missing, long outdated, boolean repaired) {}

  /**
   * What the audits have proven about a sink.
   *
   * @param cleanAt the start of the last audit that left it with nothing that it should not serve
   * @param demanded whether a later event has invalidated that audit
   * @param exposed whether it is known to serve something that no queued change explains
   * @param failure why the latest audit did not leave it clean
   */
  public record Proof(
      @Nullable Instant cleanAt, boolean demanded, boolean exposed, @Nullable String failure) {}

  public Optional<Entry> latest(int sink) {
    return sql.first(
        "select at, ghosts, missing, outdated, repaired from staygone_audit where source = ? and sink = ? and at > 0",
        row -> new Entry(row.time(), row.number(), row.number(), row.number(), row.flag()),
        source.id(),
        sink);
  }

  public Proof proof(int sink) {
    return sql.first(
            "select clean_at, demanded, exposed, failure from staygone_audit where source = ? and sink = ?",
            row -> new Proof(row.timeOrNull(), row.number() > 0, row.flag(), row.textOrNull()),
            source.id(),
            sink)
        .orElse(new Proof(null, false, false, null));
  }

  public static final class Writer extends AuditLog {
    private final WriteTransaction tx;
    private final SqlWriter sql;

    private Writer(WriteTransaction tx) {
      super(tx);
      this.tx = tx;
      this.sql = tx.sql();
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
    public void demand(int sink) {
      set(sink, "demanded = ?", tx.nextSequence());
    }

    /**
     * Keeps any demand with a sequence number above {@code number}, since the audit missed its
     * cause.
     */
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
      sql.set("staygone_audit", Map.of("source", source.id(), "sink", sink), assignments, values);
    }
  }
}
