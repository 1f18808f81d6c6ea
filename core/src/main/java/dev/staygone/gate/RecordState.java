package dev.staygone.gate;

import dev.staygone.spi.Hash;
import org.jspecify.annotations.Nullable;

/** What the ledger has for one ID. */
public sealed interface RecordState {
  record Nothing() implements RecordState {}

  record Erased() implements RecordState {}

  record Live(long generation, Hash digest, @Nullable Witness lastDeletion)
      implements RecordState {}

  /** Deleted or purged. The digest is that of its last content. */
  record Deleted(Witness witness, Hash digest) implements RecordState {}
}
