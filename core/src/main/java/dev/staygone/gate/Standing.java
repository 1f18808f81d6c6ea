package dev.staygone.gate;

import dev.staygone.spi.Hash;
import org.jspecify.annotations.Nullable;

/** What the ledger has for one ID. */
public sealed interface Standing {
  record Nothing() implements Standing {}

  record Erased() implements Standing {}

  record Live(long generation, Hash digest, @Nullable Witness lastDeletion) implements Standing {}

  /** Deleted or purged. The digest is of the picture that it last had. */
  record Deleted(Witness witness, Hash digest) implements Standing {}
}
