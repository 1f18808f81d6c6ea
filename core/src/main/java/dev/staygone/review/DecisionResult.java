package dev.staygone.review;

import dev.staygone.ledger.Outcome;

/** What came of a person's decision. */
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
  /** It names a data subject who was erased, and waits for a decision on that. */
  HELD,
  /** Its content was not kept. It will be taken when its writer sends it again. */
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
