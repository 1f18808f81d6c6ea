package dev.staygone.audit;

import dev.staygone.gate.Cause;
import dev.staygone.spi.Hash;

/**
 * A record that a sink holds and should not.
 *
 * @param id as it may be shown, which for an erased record is its key
 * @param cause why it is gone
 */
public record Ghost(String id, Hash key, Cause cause) {
  public Ghost {
    id = cause == Cause.ERASURE ? key.toString() : id;
  }
}
