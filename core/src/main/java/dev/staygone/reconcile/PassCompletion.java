package dev.staygone.reconcile;

import static java.util.Objects.requireNonNull;

import dev.staygone.deletion.HaltAlerts;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.reconcile.tables.Bucket;
import dev.staygone.reconcile.tables.Buckets;
import java.util.List;
import java.util.Set;

/** Records which buckets a pass has proven. */
final class PassCompletion {
  private PassCompletion() {}

  /**
   * Completes each bucket that has no pending fetch.
   *
   * @return whether all buckets were completed, and no record without a bucket has a pending fetch
   */
  static boolean record(WriteTransaction tx, HaltAlerts.Origin origin) {
    if (tx.state().steppedSince(requireNonNull(origin.pass()).number())) {
      return false;
    }
    Set<Integer> inDoubt = tx.pendingFetches().bucketsInDoubt();
    List<Integer> clear =
        origin.buckets().stream()
            .filter(id -> id == Bucket.WHOLE ? inDoubt.isEmpty() : !inDoubt.contains(id))
            .toList();
    Buckets.in(tx).complete(clear, requireNonNull(origin.pass()));
    return clear.size() == origin.buckets().size() && !inDoubt.contains(Bucket.WHOLE);
  }
}
