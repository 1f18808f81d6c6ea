package dev.staygone.testkit.sim;

import dev.staygone.gate.Cause;
import dev.staygone.spi.Names;
import org.jspecify.annotations.Nullable;

/**
 * One record as the ledger shows it.
 *
 * @param page null unless it is live
 * @param cause of its deletion; null if it is live, or if the ledger has never heard of it
 * @param generation 0 for a pulled source, whose numbers are the engine's own business
 */
record Seen(@Nullable Page page, @Nullable Cause cause, long generation) {
  static final Seen NOTHING = new Seen(null, null, 0);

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
        page != null ? "live " + page : cause != null ? "deleted by " + Names.of(cause) : "nothing";
    return generation == 0 ? state : state + " at " + generation;
  }
}
