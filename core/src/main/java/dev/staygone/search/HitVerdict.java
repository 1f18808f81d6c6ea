package dev.staygone.search;

import org.jspecify.annotations.Nullable;

/** Whether a hit of someone else's store may be shown, and if not, why. */
public record HitVerdict(@Nullable Reason dropped, boolean unchecked) {
  static final HitVerdict KEPT = new HitVerdict(null, false);

  /** Its record is live and readable, but its text could not be compared. */
  static final HitVerdict UNCHECKED = new HitVerdict(null, true);

  /** Why a hit is dropped. */
  public enum Reason {
    /** The ledger has no such record, or the caller may not learn that it has. */
    UNKNOWN,
    DELETED,
    ERASED,
    UNREADABLE,
    /** The source's settings have changed, and its records have not been fetched again. */
    REFETCHING,
    /** The ID is not in the named sink's format. */
    UNMAPPED,
    STALE,
    /** The record lacks a passage of the text, though the audit would not dare remove it. */
    UNMATCHED,
    TIMED_OUT
  }

  static HitVerdict drop(Reason reason) {
    return new HitVerdict(reason, false);
  }
}
