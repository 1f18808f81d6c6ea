package dev.staygone.deliver;

import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.RollbackRecovery;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Hash;
import dev.staygone.storage.Pagination;
import dev.staygone.storage.lock.Locks;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * Compares a ledger that was rolled back with a store that was not. A record that changed in the
 * store during the lost time may have been deleted or redacted, so the ledger withdraws its text.
 */
final class StoreRollbackCheck {
  private final SourceLedger source;
  private final RollbackRecovery.Gap gap;
  private final List<Hash> suspect = new ArrayList<>();
  private boolean lostDeletion;

  private StoreRollbackCheck(SourceLedger source, RollbackRecovery.Gap gap) {
    this.source = source;
    this.gap = gap;
  }

  /** Returns whether there was anything to do. It holds no lock that a deletion needs. */
  static boolean run(
      Ledger ledger, RegisteredSink to, Function<SourceLedger, StoreComparison> comparisons) {
    BooleanSupplier ahead = () -> ledger.read(tx -> tx.catalog().sink(to.id())).ahead();
    if (!ahead.getAsBoolean()) {
      return false;
    }
    try (Locks.Held unused = ledger.locks().acquire("recover-" + to.id())) {
      if (ahead.getAsBoolean()) {
        for (SourceLedger source : ledger.sources()) {
          try (StoreComparison comparison = comparisons.apply(source)) {
            new StoreRollbackCheck(source, source.read(tx -> RollbackRecovery.gap(tx, to.id())))
                .compare(to, comparison);
          }
        }
        RollbackRecovery.end(ledger, to.id());
      }
    }
    return true;
  }

  private void compare(RegisteredSink to, StoreComparison comparison) {
    comparison.readStore();
    to.sink()
        .batchMarks()
        .orElseThrow()
        .fences(
            (key, fence) -> {
              if (fence > gap.sent()) {
                comparison.flag(key);
              }
            });
    comparison.forEach(this::consider);
    withdraw();
  }

  private void consider(StoreComparison.Finding finding) {
    LedgerRecord record = finding.record();
    StoreComparison.Held held = finding.held();
    if (finding.flagged()
        && record != null
        && record.isLive()
        && record.lastEvent() <= gap.recovered()
        && held != StoreComparison.Held.SAME
        && held != StoreComparison.Held.PART) {
      suspect.add(finding.key());
      lostDeletion |= held == StoreComparison.Held.NOTHING && finding.waits() == null;
    }
    if (suspect.size() == Pagination.SIZE) {
      withdraw();
    }
  }

  private void withdraw() {
    if (!suspect.isEmpty()) {
      source.update(
          tx -> {
            RollbackRecovery.withdraw(tx, suspect, gap);
            if (lostDeletion) {
              // Even after a journal replay: a lost deletion shows that the journal was too old as
              // well.
              RollbackRecovery.pause(tx);
            }
          });
      suspect.clear();
    }
  }
}
