package dev.staygone.audit.tables;

import dev.staygone.ledger.ClockRepair;
import dev.staygone.ledger.FeatureTables;
import dev.staygone.ledger.WriteTransaction;
import java.util.List;
import java.util.Set;

/** Makes an audit due whenever an event in the ledger voids the last one. */
public final class AuditTables implements FeatureTables {
  @Override
  public Set<String> contentFreeTables() {
    return Set.of("staygone_audit", "staygone_foreign");
  }

  @Override
  public void onRollback(WriteTransaction tx, List<Integer> sinks) {
    sinks.forEach(AuditLog.in(tx)::demand);
  }

  @Override
  public void onClockStep(WriteTransaction tx, ClockRepair repair) {
    tx.catalog().sinks().forEach(sink -> AuditLog.in(tx).demand(sink.id()));
    repair.clamp("staygone_audit", ClockRepair.BY_SOURCE, "at", "clean_at");
    repair.clamp(
        "staygone_sink",
        "id in (select sink from staygone_audit where source = ?)",
        "left_at",
        "created_at");
  }
}
