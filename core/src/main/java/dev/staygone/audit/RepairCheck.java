package dev.staygone.audit;

import dev.staygone.deliver.StoreComparison;
import dev.staygone.ledger.Outbox;
import dev.staygone.spi.Hash;
import dev.staygone.spill.Cursor;
import dev.staygone.spill.Spill;
import dev.staygone.workspace.Workspace;
import java.util.concurrent.atomic.AtomicBoolean;

/** Remembers the faults of an audit's first reading, and checks them against a second one. */
final class RepairCheck implements AutoCloseable {
  private static final byte GHOST = 1;
  private static final byte OTHER_FAULT = 0;

  private final Spill faults;
  private long removed;
  private long unrepaired;

  RepairCheck(Workspace workspace) {
    this.faults = workspace.spill();
  }

  void expect(Hash key, FaultCounts.Kind kind) {
    faults.add(key, 1).put(kind == FaultCounts.Kind.GHOST ? GHOST : OTHER_FAULT);
  }

  /** Adds to {@code left} the faults that the second reading still has. */
  void compare(StoreComparison second, FaultCounts left) {
    Cursor fault = faults.read();
    AtomicBoolean more = new AtomicBoolean(fault.next());
    second.forEach(
        finding -> {
          // A ghost that the ledger never knew has no finding once it is gone.
          for (; more.get() && fault.key().compareTo(finding.key()) < 0; more.set(fault.next())) {
            removed++;
          }
          if (more.get() && fault.key().equals(finding.key())) {
            check(finding, fault.payload().get() == GHOST, left);
            more.set(fault.next());
          }
        });
    for (; more.get(); more.set(fault.next())) {
      removed++;
    }
    // A reading that failed does not show that anything is absent.
    removed = left.failure == null ? removed : 0;
  }

  private void check(StoreComparison.Finding finding, boolean wasGhost, FaultCounts left) {
    boolean live = finding.record() != null && finding.record().isLive();
    boolean undelivered =
        live
            && !finding.moved()
            && finding.held() != StoreComparison.Held.SAME
            && finding.waits() != Outbox.Wait.DEAD_LETTER;
    if (left.count(finding, false) != null || undelivered) {
      unrepaired++;
    } else if (wasGhost) {
      removed++;
    }
  }

  /** The ghosts that the second reading no longer found. */
  long removed() {
    return removed;
  }

  long unrepaired() {
    return unrepaired;
  }

  @Override
  public void close() {
    faults.close();
  }
}
