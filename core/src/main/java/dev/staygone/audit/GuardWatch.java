package dev.staygone.audit;

import dev.staygone.guard.Guard;
import dev.staygone.guard.HeldChunks;
import dev.staygone.ledger.JournalEntry;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.internal.Cooldown;
import java.time.Duration;
import java.time.Instant;

/**
 * Tends an adopted store's guard between the service's runs, since a run reads the whole store and
 * may be far off.
 */
final class GuardWatch {
  /** How long a gone record's writer must have rested before its rows are dropped. */
  static final Duration QUIET = Duration.ofSeconds(10);

  private static final Duration LOOK_EVERY = Duration.ofSeconds(2);
  private static final Duration LONGEST_REST = Duration.ofMinutes(1);

  private final AdoptedStore store;
  private final Cooldown looks = new Cooldown();
  private final Cooldown rest = new Cooldown();
  private long heldSeen;
  private long journalSeen;

  GuardWatch(AdoptedStore store) {
    this.store = store;
  }

  /** Returns whether rows were released, which a run must then compare. */
  boolean tendIfDue(Instant now) {
    if (!looks.isOver(now)) {
      return false;
    }
    looks.start(now, LOOK_EVERY);
    Guard guard = store.guard().filter(Guard::isRegistered).orElse(null);
    SourceLedger source = store.source().ledger();
    if (guard == null || !source.read(store::isReady)) {
      return false;
    }
    if (guard.isBroken()) {
      backOff(now);
      guard.read();
      return false;
    }
    long journal = source.read(JournalEntry::lastNumber);
    long held = new HeldChunks(guard).mark();
    if (held == heldSeen && journal == journalSeen && !rest.isOver(now)) {
      return false;
    }
    rest.start(now, held == heldSeen ? LONGEST_REST : QUIET.plus(LOOK_EVERY));
    heldSeen = held;
    journalSeen = journal;
    return store.tend(guard, QUIET);
  }

  /** After a failure, the guard is left to the runs for a while. */
  void backOff(Instant now) {
    looks.start(now, LONGEST_REST);
  }
}
