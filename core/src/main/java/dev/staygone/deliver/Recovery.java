package dev.staygone.deliver;

import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Locks;
import dev.staygone.ledger.Paged;
import dev.staygone.ledger.Rollback;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Hash;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * Compares a ledger that went back in time with a store that did not. A record that the store
 * changed in the lost time may have been deleted or redacted, so the ledger gives up its text.
 */
final class Recovery {
  private final SourceLedger source;
  private final Rollback.Gap gap;
  private final List<Hash> doubted = new ArrayList<>();
  private boolean lostDeletion;

  private Recovery(SourceLedger source, Rollback.Gap gap) {
    this.source = source;
    this.gap = gap;
  }

  /** Returns whether there was anything to do. It holds no lock that a deletion needs. */
  static boolean run(
      Ledger ledger, Destination to, Function<SourceLedger, StoreComparison> comparisons) {
    BooleanSupplier ahead = () -> ledger.read(shared -> shared.catalog().sink(to.id())).ahead();
    if (!ahead.getAsBoolean()) {
      return false;
    }
    try (Locks.Held unused = ledger.locks().acquire("recover-" + to.id())) {
      if (ahead.getAsBoolean()) {
        for (SourceLedger source : ledger.sources()) {
          try (StoreComparison comparison = comparisons.apply(source)) {
            new Recovery(source, source.read(tables -> Rollback.gap(tables, to.id())))
                .compare(to, comparison);
          }
        }
        Rollback.end(ledger, to.id());
      }
    }
    return true;
  }

  private void compare(Destination to, StoreComparison comparison) {
    comparison.readStore();
    to.sink()
        .marks()
        .orElseThrow()
        .fences(
            (key, fence) -> {
              if (fence > gap.sent()) {
                comparison.flag(key);
              }
            });
    comparison.forEach(this::judge);
    withdraw();
  }

  private void judge(StoreComparison.Finding finding) {
    LedgerRecord record = finding.record();
    StoreComparison.Held held = finding.held();
    if (finding.flagged()
        && record != null
        && record.isLive()
        && record.lastEvent() <= gap.recovered()
        && held != StoreComparison.Held.SAME
        && held != StoreComparison.Held.PART) {
      doubted.add(finding.key());
      lostDeletion |= held == StoreComparison.Held.NOTHING && finding.waits() == null;
    }
    if (doubted.size() == Paged.SIZE) {
      withdraw();
    }
  }

  private void withdraw() {
    if (!doubted.isEmpty()) {
      source.update(
          tx -> {
            Rollback.withdraw(tx, doubted, gap);
            if (lostDeletion) {
              // Also after a replay: that journal was itself too old.
              Rollback.pause(tx);
            }
          });
      doubted.clear();
    }
  }
}
