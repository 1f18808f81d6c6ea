package dev.staygone.ledger;

import java.time.Instant;
import java.util.Collection;
import java.util.Map;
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

  public void complete(Collection<Integer> slices, Instant started) {
    sql.updateEach(
        """
        insert into staygone_slice (source, id, started) values (?, ?, ?)
        on conflict (source, id) do update set started = excluded.started""",
        slices,
        slice -> Sql.values(source.id(), slice, started));
  }
}
