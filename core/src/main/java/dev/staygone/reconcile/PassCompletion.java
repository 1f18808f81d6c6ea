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
   * Completes each bucket that has no open question.
   *
   * @return whether that is all of them, with no doubt left about a record that has no place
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
