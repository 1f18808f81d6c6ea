package dev.staygone.audit;

import dev.staygone.ledger.ErasureGate;
import dev.staygone.ledger.ErasureLog;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Hash;
import java.util.List;
import java.util.Set;

/** Handles erased records that an audit finds in a store. */
final class ErasedGhosts {
  private ErasedGhosts() {}

  static boolean hasPendingRequest(SourceLedger source, Hash key) {
    return source.ledger().read(tx -> tx.erasures().naming(source.id(), key)).stream()
        .anyMatch(request -> request.completedAt() == null);
  }

  /**
   * Opens a new erasure request for records that were written again after their receipt. Removing
   * their rows is not enough, since that leaves their bytes.
   */
  static void eraseAgain(SourceLedger source, Set<Hash> keys, Operator operator) {
    if (!keys.isEmpty()) {
      ErasureGate.erase(
          source.ledger(),
          List.of(new ErasureGate.Target(source, keys)),
          ErasureLog.Basis.AUDIT,
          operator);
    }
  }
}
