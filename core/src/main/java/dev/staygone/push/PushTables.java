package dev.staygone.push;

import dev.staygone.ledger.ClockRepair;
import dev.staygone.ledger.FeatureTables;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.spi.Hash;
import java.util.List;
import java.util.Set;

/** Keeps the stored responses to batches in step with events in the ledger. */
public final class PushTables implements FeatureTables {
  @Override
  public Set<String> erasedTables() {
    return Set.of("staygone_request");
  }

  @Override
  public Set<String> contentFreeTables() {
    return Set.of();
  }

  /** Any response may contain an ID, so they all go. */
  @Override
  public void erase(WriteTransaction tx, List<Hash> keys) {
    tx.sql().update("delete from staygone_request where source = ?", tx.source().id());
  }

  @Override
  public void onClockStep(WriteTransaction tx, ClockRepair repair) {
    repair.clamp("staygone_request", ClockRepair.BY_SOURCE, "at");
  }
}
