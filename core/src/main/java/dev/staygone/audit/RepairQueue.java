package dev.staygone.audit;

import dev.staygone.deliver.RegisteredSink;
import dev.staygone.deliver.StoreComparison;
import dev.staygone.gate.LifecycleState;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.Outbox;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Hash;
import dev.staygone.storage.Pagination;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Turns an audit's findings in a managed sink into outbox entries, a page at a time. */
final class RepairQueue {
  private final SourceLedger source;
  private final RegisteredSink to;
  private final Operator fixer;
  private final boolean busy;
  private final Map<Hash, Outbox.Repair> repairs = new TreeMap<>();
  private final Set<Hash> erased = new HashSet<>();

  /**
   * Starts an empty queue.
   *
   * @param busy whether the sink has a long backlog, behind which new text would have to wait
   */
  RepairQueue(SourceLedger source, RegisteredSink to, Operator fixer, boolean busy) {
    this.source = source;
    this.to = to;
    this.fixer = fixer;
    this.busy = busy;
  }

  void add(StoreComparison.Finding finding, FaultCounts.Kind kind) {
    LedgerRecord record = finding.record();
    if (record != null && record.state() == LifecycleState.ERASED) {
      if (ErasedGhosts.hasPendingRequest(source, finding.key())) {
        // The request may have verified this store before the record came back.
        source.update(tx -> tx.stores().reopenReadings(to.id()));
      } else {
        erased.add(finding.key());
      }
    }
    repairs.put(finding.key(), repairFor(finding, kind));
    if (repairs.size() == Pagination.SIZE) {
      flush();
    }
  }

  private Outbox.Repair repairFor(StoreComparison.Finding finding, FaultCounts.Kind kind) {
    if (kind == FaultCounts.Kind.MISSING) {
      return Outbox.Repair.ADD;
    }
    // After a parser upgrade every text differs, and withdrawing them all would empty the store.
    return finding.held() == StoreComparison.Held.OTHER_TEXT && !busy
        ? Outbox.Repair.REPLACE
        : Outbox.Repair.WITHDRAW;
  }

  void flush() {
    if (!repairs.isEmpty()) {
      source.update(tx -> tx.outbox().repair(to.id(), repairs));
    }
    ErasedGhosts.eraseAgain(source, erased, fixer);
    erased.clear();
    repairs.clear();
  }
}
