package dev.staygone.deletion;

import dev.staygone.deletion.tables.Allowance;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.sync.FeedTrust;
import dev.staygone.sync.PullSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/** How many of a source's records may be deleted without approval, by all paths together. */
record DeletionAllowance(PullSettings pull) {
  long left(ReadTransaction tx, Instant now) {
    long spent = Allowance.in(tx).spent(now, period());
    return Math.max(0, pull.cap().of(tx.state().live() + spent) - spent);
  }

  long left(SourceLedger ledger) {
    return ledger.read(tx -> left(tx, ledger.ledger().now()));
  }

  void spend(WriteTransaction tx, long deletions) {
    Allowance.in(tx).spend(deletions, period());
  }

  /**
   * The time in which one cap's worth may be deleted: one reconciliation cycle, and a day at most.
   * It is slightly shorter than that, so that a pass never shares it with the previous pass.
   */
  private Duration period() {
    Duration day = Duration.ofDays(1);
    Duration cycle =
        FeedTrust.isAllowed(pull) ? day : Collections.min(List.of(pull.cadence(), day));
    return cycle.minus(cycle.dividedBy(48));
  }
}
