package dev.staygone.reconcile.tables;

import dev.staygone.ledger.ClockRepair;
import dev.staygone.ledger.FeatureTables;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.spi.Hash;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** Keeps reconciliation's progress and proofs in step with events in the ledger. */
public final class ReconcileTables implements FeatureTables {
  @Override
  public Set<String> erasedTables() {
    return Set.of("staygone_bucket", "staygone_listed");
  }

  @Override
  public Set<String> contentFreeTables() {
    return Set.of(
        "staygone_pass",
        "staygone_listing",
        "staygone_slice",
        "staygone_rotation",
        "staygone_skipped");
  }

  @Override
  public Collection<Hash> holding(ReadTransaction tx, Collection<Hash> keys) {
    return SharedListing.in(tx).among(keys);
  }

  @Override
  public void erase(WriteTransaction tx, List<Hash> keys) {
    SharedListing.in(tx).remove(keys);
    // Any listing's position may contain an ID.
    Buckets.in(tx).forgetCheckpoints();
  }

  @Override
  public void onRollback(WriteTransaction tx, List<Integer> sinks) {
    if (tx.isPulled()) {
      Buckets.in(tx).demandPass();
    }
  }

  /** Passes that ended after the clock stepped prove nothing, so every bucket needs a new one. */
  @Override
  public void onClockStep(WriteTransaction tx, ClockRepair repair) {
    int source = tx.source().id();
    String afterTheStep = " where " + ClockRepair.BY_SLOT + " and ended > ?";
    tx.sql()
        .update(
            "delete from staygone_pass" + afterTheStep + " and ending in (?, ?)",
            source,
            repair.limit(),
            PassLog.Ending.FEED,
            PassLog.Ending.ROTATION);
    tx.sql()
        .update(
            "update staygone_pass set proves = null, delivered = null" + afterTheStep,
            source,
            repair.limit());
    tx.sql().update("update staygone_bucket set pass_number = null where source = ?", source);
    RotationSlices.in(tx).forget();
    if (tx.isPulled()) {
      Buckets.in(tx).demandPass();
    }
    repair.clamp("staygone_pass", ClockRepair.BY_SLOT, "started", "ended", "delivered");
    repair.clamp("staygone_bucket", ClockRepair.BY_SOURCE, "open_started");
  }

  @Override
  public void onSettingsChange(WriteTransaction tx) {
    Buckets.in(tx).demandPass();
    Buckets.in(tx).forgetCheckpoints();
  }
}
