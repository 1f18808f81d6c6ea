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
import org.jspecify.annotations.Nullable;

/**
 * How many of a source's records may be deleted without approval, by all paths together. Each
 * adopted store has its own, so that another pipeline's leftovers cannot halt the source.
 */
public final class DeletionAllowance {
  private static final Duration DAY = Duration.ofDays(1);

  private final PullSettings.Cap cap;
  private final int store;

  /**
   * The time in which one cap's worth may be deleted: one reconciliation cycle, and a day at most.
   * It is slightly shorter than that, so that a pass never shares it with the previous pass.
   */
  private final Duration period;

  private DeletionAllowance(PullSettings.Cap cap, Duration cycle, int store) {
    this.cap = cap;
    this.store = store;
    this.period = cycle.minus(cycle.dividedBy(48));
  }

  static DeletionAllowance ofLedger(PullSettings pull) {
    return new DeletionAllowance(pull.cap(), cycleOf(pull), Allowance.LEDGER);
  }

  /** Takes no settings for a pushed source, which has neither a cap nor a cycle of its own. */
  public static DeletionAllowance ofStore(int store, @Nullable PullSettings pull) {
    return pull == null
        ? new DeletionAllowance(PullSettings.Cap.DEFAULT, DAY, store)
        : new DeletionAllowance(pull.cap(), cycleOf(pull), store);
  }

  private static Duration cycleOf(PullSettings pull) {
    return FeedTrust.isAllowed(pull) ? DAY : Collections.min(List.of(pull.cadence(), DAY));
  }

  /** What is left where this many records remain. */
  public long left(ReadTransaction tx, Instant now, long records) {
    long spent = Allowance.in(tx, store).spent(now, period);
    return Math.max(0, cap.of(records + spent) - spent);
  }

  long left(ReadTransaction tx, Instant now) {
    return left(tx, now, tx.state().live());
  }

  long left(SourceLedger ledger) {
    return ledger.read(tx -> left(tx, ledger.ledger().now()));
  }

  public void spend(WriteTransaction tx, long deletions) {
    Allowance.in(tx, store).spend(deletions, period);
  }

  /** Takes back what was just spent. */
  public void refund(WriteTransaction tx, long deletions) {
    Allowance.in(tx, store).refund(deletions);
  }
}
