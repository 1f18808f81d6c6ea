package dev.staygone.audit;

import dev.staygone.gate.DeletionCause;
import dev.staygone.spi.Hash;
import org.jspecify.annotations.Nullable;

/**
 * One thing that is wrong with one record in a store.
 *
 * @param id the source's ID of the record, or its key if it was erased
 * @param rows how many of its rows are of this kind. A managed sink's are not counted.
 * @param cause why a ghost is gone
 */
public record Finding(String id, Kind kind, long rows, Hash key, @Nullable DeletionCause cause) {
  public Finding {
    id = cause == DeletionCause.ERASURE ? key.toString() : id;
  }

  /** What can be wrong. */
  public enum Kind {
    /** The record is gone, and the store still has it. */
    GHOST,
    /** The store has text that the record no longer has. */
    STALE,
    /** The source has the record, and the store has no row of it. */
    MISSING,
    /** The store has more copies of a chunk than the record accounts for. */
    DUPLICATED
  }
}
