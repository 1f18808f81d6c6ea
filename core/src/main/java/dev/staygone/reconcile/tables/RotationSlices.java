package dev.staygone.reconcile.tables;

import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.spi.Hash;
import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** When each range of keys was last probed in rotation. */
public sealed class RotationSlices {
  private final SqlReader sql;
  final SourceLedger source;

  private RotationSlices(ReadTransaction tx) {
    this.sql = tx.sql();
    this.source = tx.source();
  }

  public static RotationSlices in(ReadTransaction tx) {
    return new RotationSlices(tx);
  }

  public static Writer in(WriteTransaction tx) {
    return new Writer(tx);
  }

  /** The start of each slice's last complete turn, by its ID. */
  public Map<Integer, Instant> all() {
    return sql
        .list(
            "select id, started from staygone_slice where source = ?",
            row -> Map.entry(row.integer(), row.time()),
            source.id())
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /**
   * A turn that is under way.
   *
   * @param reached the last key that it has probed
   */
  public record OpenSlice(int slice, Instant started, Hash reached) {}

  public Optional<OpenSlice> open() {
    return sql.first(
        "select slice, started, reached from staygone_rotation where source = ?",
        row -> new OpenSlice(row.integer(), row.time(), row.hash()),
        source.id());
  }

  public static final class Writer extends RotationSlices {
    private final SqlWriter sql;

    private Writer(WriteTransaction tx) {
      super(tx);
      this.sql = tx.sql();
    }

    public void keep(OpenSlice openSlice) {
      close();
      sql.update(
          "insert into staygone_rotation (source, slice, started, reached) values (?, ?, ?, ?)",
          source.id(),
          openSlice.slice(),
          openSlice.started(),
          openSlice.reached());
    }

    public void close() {
      sql.update("delete from staygone_rotation where source = ?", source.id());
    }

    public void forget() {
      close();
      sql.update("delete from staygone_slice where source = ?", source.id());
    }

    public void complete(Collection<OpenSlice> turns) {
      sql.updateEach(
          """
          insert into staygone_slice (source, id, started) values (?, ?, ?)
          on conflict (source, id) do update set started = excluded.started""",
          turns,
          openSlice -> SqlReader.values(source.id(), openSlice.slice(), openSlice.started()));
    }
  }
}
