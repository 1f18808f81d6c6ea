package dev.staygone.ledger;

import dev.staygone.gate.Cause;
import dev.staygone.spi.Hash;
import java.time.Instant;
import java.util.Collection;
import java.util.List;

/** The witnesses that a {@link WitnessRemoval} may take. */
final class Witnesses {
  private final Tables tables;
  private final int source;

  Witnesses(Tables tables) {
    this.tables = tables;
    this.source = tables.source.id();
  }

  /**
   * Leaves out the erased, those that a sink or a review still waits on, and an operator's
   * deletions from a pulled source, which would only be fetched again.
   */
  List<LedgerRecord> removable(Instant before, Hash after) {
    return tables.sql.list(
        """
        select %s from staygone_record r
        where source = ? and key > ? and state in ('deleted', 'purged') and witness_at <= ? and witness_cause <> ?
          and not exists (select 1 from staygone_hold h where h.key = r.key)
          and not exists (select 1 from staygone_sink s cross join staygone_outbox o
            where o.sink = s.id and o.source = r.source and o.key = r.key)
        order by key limit ?"""
            .formatted(LedgerRecord.COLUMNS),
        LedgerRecord::new,
        source,
        after,
        before,
        tables.source.isPulled() ? Cause.OPERATOR : Cause.ERASURE,
        Paged.SIZE);
  }

  /** Removes each record's row with all that only the row leads to, and its dismissals. */
  void remove(List<Hash> keys) {
    for (int from = 0; from < keys.size(); from += Paged.SIZE) {
      List<Hash> page = keys.subList(from, Math.min(keys.size(), from + Paged.SIZE));
      Collection<LedgerRecord> rows = tables.records().find(page).values();
      tables
          .pictures()
          .remove(
              rows.stream().map(LedgerRecord::revision).filter(revision -> revision != 0).toList());
      tables.cache().release(page);
      tables.history().remove(rows);
      tables.subjectKeys().remove(page);
      tables.sql.updateEach(
          "delete from staygone_dismissed where key = ?", page, key -> Sql.values(key));
      tables.sql.updateEach(
          "delete from staygone_record where source = ? and key = ?",
          page,
          key -> Sql.values(source, key));
    }
  }
}
