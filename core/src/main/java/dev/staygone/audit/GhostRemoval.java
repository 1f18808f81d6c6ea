package dev.staygone.audit;

import dev.staygone.audit.tables.ForeignStores;
import dev.staygone.deletion.ForeignDeletions;
import dev.staygone.gate.DeletionCause;
import dev.staygone.ledger.Decisions;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Hash;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Removes ghosts from a foreign store, and logs each removal as an operator's decision. */
final class GhostRemoval {
  private final SourceLedger source;
  private final String name;
  private final ForeignSink sink;
  private final ForeignStores.Entry store;
  private long removed;

  GhostRemoval(SourceLedger source, String name, ForeignSink sink, ForeignStores.Entry store) {
    this.source = source;
    this.name = name;
    this.sink = sink;
    this.store = store;
  }

  /** Erased records need no probe, cap or approval: an operator has already decided on them. */
  void removeErased(List<ForeignDeletions.Gone> ghosts, Operator operator) {
    Set<Hash> returned =
        ghosts.stream()
            .map(ForeignDeletions.Gone::key)
            .filter(key -> !ErasedGhosts.hasPendingRequest(source, key))
            .collect(Collectors.toSet());
    ErasedGhosts.eraseAgain(source, returned, operator);
    remove(ghosts, operator);
  }

  void remove(List<ForeignDeletions.Gone> ghosts, Operator operator) {
    if (ghosts.isEmpty()) {
      return;
    }
    if (ghosts.stream().anyMatch(ghost -> ghost.cause() == DeletionCause.ERASURE)) {
      source.ledger().write(tx -> ForeignStores.in(tx).markNeedsRewrite(store, true));
    }
    // Logged first, so that a crash cannot leave a removal without a log entry.
    source.update(
        tx ->
            ghosts.forEach(
                ghost ->
                    tx.decisions()
                        .add(
                            operator, Decisions.Action.REMOVE_GHOST, "sink " + name, ghost.key())));
    sink.store()
        .remove(ghosts.stream().map(ghost -> sink.idPrefix() + ghost.request().id()).toList());
    removed += ghosts.size();
  }

  long removed() {
    return removed;
  }
}
