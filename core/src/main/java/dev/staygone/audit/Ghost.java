package dev.staygone.audit;

import dev.staygone.gate.DeletionCause;
import dev.staygone.spi.Hash;

/**
 * A record that a sink holds and should not.
 *
 * @param id as it may be shown, which for an erased record is its key
 * @param cause why it is gone
 */
public record Ghost(String id, Hash key, DeletionCause cause) {
  public Ghost {
    id = cause == DeletionCause.ERASURE ? key.toString() : id;
  }
}
