package dev.staygone.sync;

import dev.staygone.ledger.Outcome;
import dev.staygone.ledger.OutcomeCounts;

/**
 * The number of changes with each outcome.
 *
 * @param refused writes that were refused because the source is paused
 */
public record Counts(
    long applied, long unchanged, long rejected, long held, long deleted, long refused) {
  public static Counts of(OutcomeCounts counts) {
    return new Counts(
        counts.of(Outcome.APPLIED),
        counts.of(Outcome.UNCHANGED),
        counts.of(Outcome.REJECTED),
        counts.of(Outcome.HELD),
        counts.of(Outcome.DELETED),
        counts.of(Outcome.REFUSED));
  }

  public String inWords() {
    return "%d applied, %d unchanged, %d rejected, %d held, %d deleted, %d refused"
        .formatted(applied, unchanged, rejected, held, deleted, refused);
  }
}
