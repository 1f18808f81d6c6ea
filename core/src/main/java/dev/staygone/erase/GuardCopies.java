package dev.staygone.erase;

import dev.staygone.engine.Guards;
import dev.staygone.guard.Guard;
import dev.staygone.guard.tables.GuardRegistry;
import dev.staygone.ledger.ErasureLog;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Problem;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Takes a sweep through every guard, since the rows that one holds are copies. */
record GuardCopies(Guards guards) {
  private static final ErasableCopy.ReadBack NEVER_INSTALLED =
      ErasableCopy.ReadBack.clean(ErasableCopy.Check.QUERY, "It is not installed.", "");

  /** Brings held rows into the ledger, where a search for a subject finds them. */
  void readHolds() {
    for (Guard guard : guards.expected()) {
      try {
        guard.read();
      } catch (Problem outage) {
        if (Thread.currentThread().isInterrupted()) {
          throw outage;
        }
        // The request must not wait. Its sweep stays pending at this guard, and drops the subject's
        // rows then.
      }
    }
  }

  void erase(ErasureSweep sweep) {
    List<Guard> reachable = guards.expected();
    reachable.forEach(
        guard ->
            sweep.eraseEvenWithoutKeys(
                guard.copyName(), keys -> guard.erase(keys).orElse(NEVER_INSTALLED)));
    Set<String> expected = new HashSet<>();
    reachable.forEach(guard -> expected.add(guard.copyName()));
    for (SourceLedger source : guards.engine().ledger().sources()) {
      for (GuardRegistry.Entry entry : source.read(tx -> GuardRegistry.in(tx).all())) {
        String name = Guard.copyName(source, entry.sink());
        if (expected.add(name)) {
          sweep.declare(
              name,
              ErasureLog.CopyState.PENDING,
              "It has left the config. Put it back or, once the guard is dropped, run: staygone guard remove "
                  + Guard.arguments(source, entry.sink()));
        }
      }
    }
    sweep.pendingCopies().stream()
        .filter(name -> name.startsWith(Guard.COPY_PREFIX) && !expected.contains(name))
        .forEach(
            name ->
                sweep.declare(
                    name,
                    ErasureLog.CopyState.RETIRED,
                    "A person removed it, and answers for its database."));
  }
}
