package dev.staygone.audit;

import dev.staygone.deliver.StoreComparison;
import dev.staygone.ledger.Outbox;
import dev.staygone.spi.Advice;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Counts the faults that one reading of a managed sink found. */
final class FaultCounts {
  /** One thing that is wrong with a record. */
  enum Kind {
    GHOST,
    OUTDATED,
    MISSING
  }

  final Instant began;
  long settled;
  long stored;
  long ghosts;
  long outdated;
  long missing;
  long pending;

  /** Whether it found a ghost or an outdated record that no queued change explains. */
  boolean unexplained;

  /** Why the store could not be read to its end. */
  @Nullable Advice failure;

  FaultCounts(Instant began) {
    this.began = began;
  }

  /** Counts a finding, and returns its fault if it has one. */
  @Nullable Kind count(StoreComparison.Finding finding, boolean ignorePendingEdits) {
    StoreComparison.Held held = finding.held();
    Outbox.Wait waits = finding.waits();
    stored += held == StoreComparison.Held.NOTHING ? 0 : 1;
    if (finding.moved()
        || (ignorePendingEdits
            && waits == Outbox.Wait.EDIT
            && held != StoreComparison.Held.OTHER_READERS)) {
      pending++;
      return null;
    }
    boolean lacks = held == StoreComparison.Held.NOTHING || held == StoreComparison.Held.PART;
    if (!lacks && held != StoreComparison.Held.SAME) {
      unexplained |= waits != Outbox.Wait.URGENT && waits != Outbox.Wait.EDIT;
      if (held == StoreComparison.Held.GHOST) {
        ghosts++;
        return Kind.GHOST;
      }
      outdated++;
      return Kind.OUTDATED;
    }
    if (waits != null) {
      pending += waits == Outbox.Wait.DEAD_LETTER ? 0 : 1;
    } else if (lacks && failure == null && finding.record() != null && finding.record().isLive()) {
      missing++;
      return Kind.MISSING;
    }
    return null;
  }

  /** The records that the store should not serve, or not in their stored form. */
  long exposures() {
    return ghosts + outdated;
  }

  boolean any() {
    return exposures() + missing > 0;
  }
}
