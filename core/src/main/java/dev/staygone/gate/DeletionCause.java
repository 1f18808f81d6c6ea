package dev.staygone.gate;

/** Why a record was deleted, from the weakest cause to the strongest. */
public enum DeletionCause {
  /**
   * No deletion: the source said "gone" about a record that never was live, which orders later
   * answers.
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
