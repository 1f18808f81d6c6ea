package dev.staygone.deliver;

import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.processing.ContentProcessor;
import org.jspecify.annotations.Nullable;

/**
 * Has records cut again where the config calls for it.
 *
 * @param space of the vectors that the sinks get, or null if none gets any
 */
record ChunkRenewal(Ledger ledger, ContentProcessor processor, @Nullable String space) {
  void followConfig() {
    for (SourceLedger source : ledger.sources()) {
      if (source.read(tx -> !hasSettings(tx) || gainsNothingFromOldChunks(tx))) {
        source.update(
            tx -> {
              if (!hasSettings(tx)) {
                tx.chunkHistory().renewAll(processor.settings());
              } else if (gainsNothingFromOldChunks(tx)) {
                tx.chunkHistory().renewOld();
              }
            });
      }
    }
  }

  /** Whether the source's records were queued for this config's size and overlap. */
  boolean hasSettings(ReadTransaction tx) {
    return tx.chunkHistory().settings().equals(processor.settings());
  }

  /** Old chunks spare no call where there is no model, or a new one. */
  private boolean gainsNothingFromOldChunks(ReadTransaction tx) {
    return tx.chunkHistory().anyOld()
        && (space == null
            || tx.catalog().sinks().stream().noneMatch(store -> space.equals(store.space())));
  }
}
