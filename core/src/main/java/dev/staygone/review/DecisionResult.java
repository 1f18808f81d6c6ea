package dev.staygone.review;

import dev.staygone.ledger.Outcome;

/** The result of an operator's decision on one item or record. */
public enum DecisionResult {
  APPLIED,
  DELETED,
  UNCHANGED,
  /** The gate refused it when it was judged again. */
  REJECTED,
  /** The source no longer has the record, so it stays deleted. */
  GONE,
  /** The source gave no usable answer, so the item still waits. */
  UNANSWERED,
  /** The write names an erased data subject, so it is held again for that reason. */
  HELD,
  /** The held content was not stored. The write will be accepted when its writer sends it again. */
  ALLOWED,
  DISMISSED,
  RESUMED,
  RETRIED,
  /** A halt's candidates were probed, and the halt is over. */
  LIFTED;

  static DecisionResult of(Outcome outcome) {
    return valueOf(outcome.name());
  }
}
