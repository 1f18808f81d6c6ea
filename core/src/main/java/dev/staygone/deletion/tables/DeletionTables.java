package dev.staygone.deletion.tables;

import dev.staygone.ledger.ClockRepair;
import dev.staygone.ledger.FeatureTables;
import dev.staygone.ledger.WriteTransaction;
import java.util.Set;

/** Keeps halts and the allowance in step with events in the ledger. */
public final class DeletionTables implements FeatureTables {
  @Override
  public Set<String> contentFreeTables() {
    return Set.of("staygone_halt", "staygone_candidate", "staygone_spending");
  }

  @Override
  public void onClockStep(WriteTransaction tx, ClockRepair repair) {
    repair.clamp("staygone_spending", ClockRepair.BY_SLOT, "at");
    repair.clamp("staygone_halt", ClockRepair.BY_SOURCE, "raised_at");
  }
}
