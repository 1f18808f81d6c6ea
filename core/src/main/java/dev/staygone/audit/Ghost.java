package dev.staygone.audit;

import dev.staygone.gate.DeletionCause;
import dev.staygone.spi.Hash;

/**
 * A record that a sink holds and should not.
 *
 * @param id the record's ID, or its key if it was erased
 * @param cause why it is gone
 */
public record Ghost(String id, Hash key, DeletionCause cause) {
  public Ghost {
    id = cause == DeletionCause.ERASURE ? key.toString() : id;
  }
}
