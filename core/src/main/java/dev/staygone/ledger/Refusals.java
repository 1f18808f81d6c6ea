package dev.staygone.ledger;

import dev.staygone.gate.Reason;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Readers;
import dev.staygone.spi.internal.EnumNames;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Stores the changes that the gate did not apply: holds for review, and the log of rejections. */
final class Refusals {
  private final WriteTransaction tx;
  private final WorkingSet rows;
  private final ErasedSubjects subjects;
  private final List<Rejections.Keyed> rejections = new ArrayList<>();

  Refusals(WriteTransaction tx, WorkingSet rows, ErasedSubjects subjects) {
    this.tx = tx;
    this.rows = rows;
    this.subjects = subjects;
  }

  /** Holds a change, unless an operator has dismissed the same one. Returns whether it is held. */
  boolean hold(IncomingChange incoming, Reason reason) {
    LedgerRecord row = rows.get(incoming.key());
    EncodedContent content = incoming.content();
    // A deletion has no content to compare, so its dismissal lasts only until the record changes.
    Hash digest =
        content != null ? content.digest() : new Hash(0, row == null ? 0 : row.generation);
    if (tx.holds().wasDismissed(incoming.key(), digest)) {
      return false;
    }
    Long generation = tx.isPulled() ? null : incoming.generation();
    Instant since = tx.now();
    for (Holds.Hold earlier : rows.holdsOf(incoming.key())) {
      if (earlier.deletion() == (content == null)) {
        if (isSameOrNewer(earlier, digest, generation)) {
          return true;
        }
        since = earlier.since();
        tx.holds().remove(earlier);
      }
    }
    long number = tx.nextSequence();
    tx.holds()
        .add(
            new Holds.Hold(
                number,
                incoming.key(),
                content == null,
                incoming.id(),
                tx.now(),
                since,
                incoming.actor(),
                reason,
                generation,
                digest,
                incoming.parent(),
                false),
            // Storing the content would undo the erasure. Even its readers may name the subject.
            reason == Reason.ERASED_SUBJECT
                ? new EncodedContent(new byte[0], Readers.NO_ONE, digest)
                : content);
    if (reason == Reason.ERASED_SUBJECT) {
      tx.subjectKeys().noteHeld(incoming.key(), subjects.namedBy(incoming));
    }
    rows.noteHeld(incoming.key());
    if (row != null) {
      rows.addEvent(
          row,
          number,
          new History.Event(
              History.Kind.HELD,
              tx.now(),
              generation,
              incoming.actor(),
              EnumNames.of(reason),
              digest));
    }
    return true;
  }

  private static boolean isSameOrNewer(Holds.Hold earlier, Hash digest, @Nullable Long generation) {
    Long held = earlier.generation();
    return (held != null && generation != null && held > generation)
        || (Objects.equals(held, generation) && earlier.digest().equals(digest));
  }

  /** Logs a rejection, unless the record was erased. */
  ChangeResult reject(IncomingChange incoming, Reason reason) {
    ChangeResult result =
        ChangeResult.against(rows.get(incoming.key()), incoming, Outcome.REJECTED, reason);
    if (reason != Reason.ERASED) {
      log(
          incoming.key(),
          new Rejections.Rejection(
              tx.nextSequence(),
              incoming.id(),
              tx.now(),
              incoming.actor(),
              reason,
              result.generation(),
              result.witnessGeneration(),
              result.liveGeneration(),
              false));
    }
    return result;
  }

  void log(Hash key, Rejections.Rejection rejection) {
    rejections.add(new Rejections.Keyed(key, rejection));
  }

  void flush() {
    tx.rejections().add(rejections);
    rejections.clear();
  }
}
