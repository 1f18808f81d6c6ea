package dev.staygone.ledger;

import dev.staygone.spi.Hash;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** When each range of keys was last probed in rotation. */
public final class Slices {
  private final Sql sql;
  private final SourceLedger source;

  Slices(Sql sql, SourceLedger source) {
    this.sql = sql;
    this.source = source;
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
  public record Turn(int slice, Instant started, Hash reached) {}

  public Optional<Turn> open() {
    return sql.first(
        "select slice, started, reached from staygone_rotation where source = ?",
        row -> new Turn(row.integer(), row.time(), row.hash()),
        source.id());
  }

  public void keep(Turn turn) {
    close();
    sql.update(
        "insert into staygone_rotation (source, slice, started, reached) values (?, ?, ?, ?)",
        source.id(),
        turn.slice(),
        turn.started(),
        turn.reached());
  }

  public void close() {
    sql.update("delete from staygone_rotation where source = ?", source.id());
  }

  void forget() {
    close();
    sql.update("delete from staygone_slice where source = ?", source.id());
  }

  public void complete(Collection<Turn> turns) {
    sql.updateEach(
        """
        insert into staygone_slice (source, id, started) values (?, ?, ?)
        on conflict (source, id) do update set started = excluded.started""",
        turns,
        turn -> Sql.values(source.id(), turn.slice(), turn.started()));
  }
}
