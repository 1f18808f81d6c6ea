package dev.staygone.gate;

/** Why a record was deleted, from the weakest cause to the strongest. */
public enum DeletionCause {
  /**
   * Not a real deletion: the source reported a record as gone that never was live. It only orders
   * later fetch results.
   */
  NEVER_LIVE,
  ACCESS_LOST,
  PARENT,
  SOURCE,
  WRITER,
  OPERATOR,
  ERASURE;

  public DeletionCause strongest(DeletionCause other) {
    return compareTo(other) >= 0 ? this : other;
  }
}
