package dev.staygone.audit.tables;

import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The latest audit of each of our own sinks. */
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
}
