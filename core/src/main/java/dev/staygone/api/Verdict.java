package dev.staygone.api;

import dev.staygone.gate.Reason;
import dev.staygone.ledger.ChangeResult;
import dev.staygone.spi.internal.EnumNames;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the gate made of one change. It stands once the transaction commits. */
public final class Verdict {
  private final Outcome outcome;
  private final @Nullable Reason reason;

  Verdict(ChangeResult result) {
    outcome = Outcome.valueOf(result.outcome().name());
    reason = result.reason();
  }

  /** What can become of a change. */
  public enum Outcome {
    /** The write is now the live record. */
    APPLIED,
    /** The ID now has a witness at the deletion's generation. */
    DELETED,
    /** The ledger already had this write, or this deletion or a later one. */
    UNCHANGED,
    /** The change is stale or otherwise barred, and sending it again will not help. */
    REJECTED,
    /** The change waits in the review queue for a person. */
    HELD,
    /** The source is paused, so the write was not judged. Send it again after the resume. */
    REFUSED
  }

  /**
   * Returns whether the application should make the same change to its own table. That includes a
   * repeat, so make it with an upsert, or a delete that may find no row.
   */
  public boolean accepted() {
    return outcome == Outcome.APPLIED || outcome == Outcome.DELETED || outcome == Outcome.UNCHANGED;
  }

  /** Returns what became of the change. */
  public Outcome outcome() {
    return outcome;
  }

  /** Returns why it was rejected or held, as a code such as {@code older_than_witness}. */
  public Optional<String> reason() {
    return Optional.ofNullable(reason).map(EnumNames::of);
  }

  /** Returns the verdict in words. They hold no ID and no content, so they may be logged. */
  @Override
  public String toString() {
    return EnumNames.of(outcome) + (reason == null ? "" : ": " + reason.explanation());
  }
}
