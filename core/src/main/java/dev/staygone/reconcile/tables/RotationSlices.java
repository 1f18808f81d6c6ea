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

  /** When each slice's last complete round of probes started, by the slice's ID. */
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
   * A slice that is being probed.
   *
   * @param reached the last key that was probed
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

    public void keep(OpenSlice slice) {
      close();
      sql.update(
          "insert into staygone_rotation (source, slice, started, reached) values (?, ?, ?, ?)",
          source.id(),
          slice.slice(),
          slice.started(),
          slice.reached());
    }

    public void close() {
      sql.update("delete from staygone_rotation where source = ?", source.id());
    }

    public void forget() {
      close();
      sql.update("delete from staygone_slice where source = ?", source.id());
    }

    public void complete(Collection<OpenSlice> slices) {
      sql.updateEach(
          """
          insert into staygone_slice (source, id, started) values (?, ?, ?)
          on conflict (source, id) do update set started = excluded.started""",
          slices,
          slice -> SqlReader.values(source.id(), slice.slice(), slice.started()));
    }
  }
}
