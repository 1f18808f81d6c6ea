package dev.staygone.guard.tables;

import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Hash;
import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The guards that were seen installed. Each is expected, and is part of every erasure, until an
 * operator removes it.
 */
public sealed class GuardRegistry {
  private final SqlReader sql;
  final int source;

  private GuardRegistry(ReadTransaction tx) {
    this.sql = tx.sql();
    this.source = tx.source().id();
  }

  public static GuardRegistry in(ReadTransaction tx) {
    return new GuardRegistry(tx);
  }

  public static Writer in(WriteTransaction tx) {
    return new Writer(tx);
  }

  /**
   * One guard, as it was last seen.
   *
   * @param sink empty for a guard on the source's own table
   * @param location a keyed hash of where its table is
   * @param schema and {@code prefix} find its objects, even if its table is gone
   */
  public record Entry(
      String sink,
      Hash location,
      String schema,
      String prefix,
      boolean observes,
      Instant checkedAt,
      @Nullable Advice fault) {
    public Entry withFault(Advice found, Instant now) {
      return new Entry(sink, location, schema, prefix, observes, now, found);
    }
  }

  public List<Entry> all() {
    return sql.list(
        "select sink, location, home_schema, name_prefix, observes, checked_at, fault, next_step from staygone_guard where source = ? order by sink",
        row ->
            new Entry(
                row.text(),
                row.hash(),
                row.text(),
                row.text(),
                row.flag(),
                row.time(),
                advice(row.textOrNull(), row.textOrNull())),
        source);
  }

  private static @Nullable Advice advice(@Nullable String cause, @Nullable String nextStep) {
    return cause == null || nextStep == null ? null : new Advice(cause, nextStep);
  }

  public Optional<Entry> find(String sink) {
    return all().stream().filter(entry -> entry.sink().equals(sink)).findFirst();
  }

  /** Whether this batch of the guard's log is the last one that the ledger took. */
  public boolean hasTaken(String sink, Hash batch) {
    return sql.exists(
        "staygone_guard where source = ? and sink = ? and last_batch = ?", source, sink, batch);
  }

  public static final class Writer extends GuardRegistry {
    private final SqlWriter sql;

    private Writer(WriteTransaction tx) {
      super(tx);
      this.sql = tx.sql();
    }

    public void save(Entry entry) {
      Advice fault = entry.fault();
      sql.update(
          """
          insert into staygone_guard (source, sink, location, home_schema, name_prefix, observes, checked_at, fault, next_step)
          values (?, ?, ?, ?, ?, ?, ?, ?, ?)
          on conflict (source, sink) do update set location = excluded.location, home_schema = excluded.home_schema,
            name_prefix = excluded.name_prefix, observes = excluded.observes, checked_at = excluded.checked_at,
            fault = excluded.fault, next_step = excluded.next_step""",
          source,
          entry.sink(),
          entry.location(),
          entry.schema(),
          entry.prefix(),
          entry.observes(),
          entry.checkedAt(),
          fault == null ? null : fault.cause(),
          fault == null ? null : fault.nextStep());
    }

    public void markTaken(String sink, Hash batch) {
      sql.update(
          "update staygone_guard set last_batch = ? where source = ? and sink = ?",
          batch,
          source,
          sink);
    }

    public void remove(String sink) {
      sql.update("delete from staygone_guard where source = ? and sink = ?", source, sink);
    }

    void limitTimes(Instant now) {
      sql.update(
          "update staygone_guard set checked_at = ? where source = ? and checked_at > ?",
          now,
          source,
          now);
    }
  }
}
