package dev.staygone.simulator.races;

import dev.staygone.gate.DeletionCause;
import dev.staygone.spi.internal.EnumNames;
import org.jspecify.annotations.Nullable;

/**
 * One record as the ledger shows it.
 *
 * @param page null unless it is live
 * @param cause of its deletion; null if it is live, or if the ledger has never heard of it
 * @param generation 0 for a pulled source, whose sequence numbers are internal to the engine
 */
record ObservedRecord(@Nullable SimContent page, @Nullable DeletionCause cause, long generation) {
  static final ObservedRecord NOTHING = new ObservedRecord(null, null, 0);

  boolean isLive() {
    return page != null;
  }

  boolean isDeleted() {
    return cause != null;
  }

  /** Empty unless it is live. */
  String text() {
    return page == null ? "" : page.text();
  }

  @Override
  public String toString() {
    String state =
        page != null
            ? "live " + page
            : cause != null ? "deleted by " + EnumNames.of(cause) : "nothing";
    return generation == 0 ? state : state + " at " + generation;
  }
}
