package dev.staygone.gate;

/** Where a record is in its life. Only a live one is retrievable. */
public enum LifecycleState {
  LIVE,
  /** Its content is kept, so it can be restored. */
  DELETED,
  /** Only its witness is left. */
  PURGED,
  /** Its witness holds only its key. */
  ERASED
}
