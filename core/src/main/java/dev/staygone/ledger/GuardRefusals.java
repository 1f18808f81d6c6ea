package dev.staygone.ledger;

import dev.staygone.gate.LifecycleState;
import dev.staygone.gate.Reason;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Readers;
import dev.staygone.spi.RecordContent;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes what a guard has refused into the review queue and the log of rejections. It changes no
 * record.
 */
public final class GuardRefusals {
  private final WriteTransaction tx;
  private final Transitions transitions;

  GuardRefusals(WriteTransaction tx) {
    this.tx = tx;
    this.transitions = tx.transitions;
  }

  /** A row that a guard holds, under the guard's own digest of it. */
  public record HeldRow(
      Hash digest,
      String id,
      Instant at,
      String actor,
      Reason reason,
      @Nullable Long generation,
      RecordContent content) {}

  /** Logs rejections under new numbers, except those of erased records. */
  public void log(List<Rejections.Rejection> rejections) {
    transitions.rows.load(rejections.stream().map(one -> tx.source().keyOf(one.id())).toList());
    for (Rejections.Rejection one : rejections) {
      Hash key = tx.source().keyOf(one.id());
      if (!isErased(key)) {
        transitions.refusals.log(
            key,
            new Rejections.Rejection(
                tx.nextSequence(),
                one.id(),
                notAfterNow(one.at()),
                one.by(),
                one.reason(),
                one.generation(),
                one.witnessGeneration(),
                one.liveGeneration(),
                one.observed()));
      }
    }
  }

  /**
   * Adds a copy of a held row. It waits while the record has another held write.
   *
   * @return false if the row's record or data subject was erased, so that the guard must drop it
   */
  public boolean hold(HeldRow row) {
    Hash key = tx.source().keyOf(row.id());
    EncodedContent content = tx.source().encode(row.content(), Readers.NO_ONE);
    if (isErased(key)
        || !transitions
            .subjects
            .namedBy(
                new IncomingChange(key, row.id(), row.generation(), content, null, row.actor()))
            .isEmpty()) {
      return false;
    }
    if (tx.holds().of(key).isEmpty()) {
      Instant at = notAfterNow(row.at());
      tx.holds()
          .add(
              new Holds.Hold(
                  tx.nextSequence(),
                  key,
                  false,
                  row.id(),
                  at,
                  at,
                  row.actor(),
                  row.reason(),
                  row.generation(),
                  row.digest(),
                  null,
                  true),
              content);
      transitions.rows.noteHeld(key);
    }
    return true;
  }

  /**
   * Pauses the source if the log has too many rejections against the witness of one of these
   * records.
   */
  public void noteReplays(List<Hash> keys) {
    tx.stopConditions().noteStaleWrites(keys);
  }

  /** Removes the copy of a row that the guard no longer holds. */
  public void forget(Holds.Hold hold) {
    if (!hold.guarded()) {
      throw new IllegalArgumentException("not a guard's hold");
    }
    tx.holds().remove(hold);
  }

  private boolean isErased(Hash key) {
    LedgerRecord record = transitions.rows.get(key);
    return record != null && record.state == LifecycleState.ERASED;
  }

  /** The guard's times come from its server's clock. */
  private Instant notAfterNow(Instant time) {
    return time.isAfter(tx.now()) ? tx.now() : time;
  }
}
