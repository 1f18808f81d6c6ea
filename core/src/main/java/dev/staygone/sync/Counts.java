package dev.staygone.sync;

import dev.staygone.ledger.Outcome;
import dev.staygone.ledger.Tally;

/**
 * Every outcome's count, as each summary gives them.
 *
 * @param refused writes that a pause kept out
 */
public record Counts(
    long applied, long unchanged, long rejected, long held, long deleted, long refused) {
  public static Counts of(Tally tally) {
    return new Counts(
        tally.of(Outcome.APPLIED),
        tally.of(Outcome.UNCHANGED),
        tally.of(Outcome.REJECTED),
        tally.of(Outcome.HELD),
        tally.of(Outcome.DELETED),
        tally.of(Outcome.REFUSED));
  }

  public String inWords() {
    return "%d applied, %d unchanged, %d rejected, %d held, %d deleted, %d refused"
        .formatted(applied, unchanged, rejected, held, deleted, refused);
  }
}
