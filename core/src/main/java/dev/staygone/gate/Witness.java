package dev.staygone.gate;

import java.time.Instant;

/**
 * The record of a deletion. A record that is live again keeps its last witness.
 *
 * @param undone whether an operator restored the record at this same generation
 */
public record Witness(long generation, Instant at, DeletionCause cause, boolean undone) {
  /** Whether something read at this generation may predate the deletion. A tie loses. */
  public boolean covers(long read) {
    return undone ? read < generation : read <= generation;
  }
}
