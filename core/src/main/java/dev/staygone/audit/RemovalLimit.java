package dev.staygone.audit;

import static java.util.Objects.requireNonNull;

import dev.staygone.deletion.DeletionAllowance;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.registry.RegisteredSource;
import org.jspecify.annotations.Nullable;

/**
 * How many records one fix may remove rows of without approval. An operator's fix gets the whole
 * cap. The unattended runs over an adopted store share one allowance.
 */
final class RemovalLimit {
  private final SourceLedger ledger;
  private final RowRemoval removal;
  private final @Nullable DeletionAllowance allowance;

  RemovalLimit(AuditTarget target, RowRemoval removal) {
    this.ledger = target.ledger();
    this.removal = removal;
    this.allowance =
        target.unattended()
            ? DeletionAllowance.ofStore(
                requireNonNull(target.store()).id(),
                target.source() instanceof RegisteredSource.Pulled pulled ? pulled.pull() : null)
            : null;
  }

  /** What is left of the cap of a store with this many records. */
  long left(long cap, long stored) {
    DeletionAllowance shared = allowance;
    return shared == null ? cap : ledger.read(tx -> shared.left(tx, ledger.ledger().now(), stored));
  }

  /**
   * Charges for a removal before it runs, so that a crash cannot make it free. One that removes no
   * row is refunded, or the retries against a store that refuses would use up the allowance.
   */
  void charge(long records, Runnable remove) {
    DeletionAllowance shared = allowance;
    if (shared == null) {
      remove.run();
      return;
    }
    long before = removedRows();
    ledger.update(tx -> shared.spend(tx, records));
    try {
      remove.run();
    } finally {
      if (removedRows() == before) {
        ledger.update(tx -> shared.refund(tx, records));
      }
    }
  }

  private long removedRows() {
    return removal.of(Finding.Kind.GHOST).rows() + removal.of(Finding.Kind.STALE).rows();
  }
}
