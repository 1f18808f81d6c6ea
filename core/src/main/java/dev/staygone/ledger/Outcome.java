package dev.staygone.ledger;

/** What happened to one change. */
public enum Outcome {
  APPLIED,
  UNCHANGED,
  REJECTED,
  HELD,
  DELETED,
  /** A write that was not judged, because its source is paused. */
  REFUSED
}
