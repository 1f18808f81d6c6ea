package dev.staygone.ledger;

import dev.staygone.gate.Reason;
import dev.staygone.gate.Witness;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of one change, with its generation and the generations that the ledger had.
 *
 * @param reason why it was rejected or held
 */
public record ChangeResult(
    String id,
    Outcome outcome,
    @Nullable Reason reason,
    @Nullable Long generation,
    @Nullable Long witnessGeneration,
    @Nullable Long liveGeneration) {

  static ChangeResult of(IncomingChange incoming, Outcome outcome) {
    return new ChangeResult(incoming.id(), outcome, null, incoming.generation(), null, null);
  }

  static ChangeResult against(
      @Nullable LedgerRecord row, IncomingChange incoming, Outcome outcome, Reason reason) {
    Witness witness = row == null ? null : row.witness;
    return new ChangeResult(
        incoming.id(),
        outcome,
        reason,
        incoming.generation(),
        witness == null ? null : witness.generation(),
        row != null && row.isLive() ? row.generation : null);
  }
}
