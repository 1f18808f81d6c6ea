package dev.staygone.reconcile;

import static java.util.Objects.requireNonNull;

import dev.staygone.ledger.Bucket;
import dev.staygone.ledger.Transaction;
import java.util.List;
import java.util.Set;

/** Records which buckets a pass has proven. */
final class Completion {
  private Completion() {}

  /**
   * Completes each bucket that has no open question.
   *
   * @return whether that is all of them, with no doubt left about a record that has no place
   */
  static boolean record(Transaction tx, Halting.Origin origin) {
    if (tx.state().steppedSince(requireNonNull(origin.pass()).number())) {
      return false;
    }
    Set<Integer> inDoubt = tx.questions().bucketsInDoubt();
    List<Integer> clear =
        origin.buckets().stream()
            .filter(id -> id == Bucket.WHOLE ? inDoubt.isEmpty() : !inDoubt.contains(id))
            .toList();
    tx.buckets().complete(clear, requireNonNull(origin.pass()));
    return clear.size() == origin.buckets().size() && !inDoubt.contains(Bucket.WHOLE);
  }
}
