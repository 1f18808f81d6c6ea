package dev.staygone.feed.tables;

import dev.staygone.ledger.ClockRepair;
import dev.staygone.ledger.FeatureTables;
import dev.staygone.ledger.WriteTransaction;
import java.util.List;
import java.util.Set;

/** Keeps a feed's state in step with events in the ledger. */
public final class FeedTables implements FeatureTables {
  @Override
  public Set<String> contentFreeTables() {
    return Set.of("staygone_feed", "staygone_unreported");
  }

  @Override
  public void onRollback(WriteTransaction tx, List<Integer> sinks) {
    FeedLog.in(tx).endTrust();
  }

  @Override
  public void onClockStep(WriteTransaction tx, ClockRepair repair) {
    FeedLog.in(tx).endTrust();
    repair.clamp("staygone_feed", ClockRepair.BY_SOURCE, "drained_at", "missed_at");
  }

  @Override
  public void onSettingsChange(WriteTransaction tx) {
    FeedLog.in(tx).forget();
  }
}
