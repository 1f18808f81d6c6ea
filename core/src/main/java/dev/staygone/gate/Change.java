package dev.staygone.gate;

import dev.staygone.spi.Hash;
import org.jspecify.annotations.Nullable;

/** A write or a deletion, with only what the gate needs to judge it. */
public sealed interface Change {
  /** The generation that a writer read, or the sequence number that was taken before a fetch. */
  @Nullable Long generation();

  record Write(@Nullable Long generation, Hash digest, Marker marker, @Nullable Reference parent)
      implements Change {}

  record Delete(@Nullable Long generation) implements Change {}

  /** A write's claim that it means to bring a deleted record back. */
  enum Marker {
    NONE,
    UNTRUSTED,
    TRUSTED
  }

  /** A write's parent as the ledger has it, and the generation at which the writer read it. */
  record Reference(RecordState parent, @Nullable Long generationRead) {}
}
