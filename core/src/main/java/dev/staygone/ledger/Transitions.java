package dev.staygone.ledger;

import static java.util.Objects.requireNonNull;

import dev.staygone.gate.Cause;
import dev.staygone.gate.Reason;
import dev.staygone.gate.State;
import dev.staygone.gate.Verdict;
import dev.staygone.gate.Witness;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Names;
import dev.staygone.spi.Readers;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Every way in which a record's state can move. Each step writes the history and the outbox with
 * the record, and none decides anything: the callers ask the gate first.
 */
final class Transitions {
  private final Transaction tx;
  private final boolean pulled;
  final WorkingSet rows;
  final Children children;
  final ReaderCeilings ceilings;
  final ErasedSubjects subjects;
  private final List<Rejections.Keyed> rejections = new ArrayList<>();
  private final List<JournalEntry> journal = new ArrayList<>();
  private boolean journals = true;
  private boolean moved;

  Transitions(Transaction tx) {
    this.tx = tx;
    this.pulled = tx.source.isPulled();
    this.rows = new WorkingSet(tx);
    this.children = new Children(tx, this, rows);
    this.ceilings = new ReaderCeilings(tx);
    this.subjects = new ErasedSubjects(tx);
  }

  /** Carries out any verdict but a hold or a repeated question. */
  Judgement carryOut(Incoming incoming, Verdict verdict, Cause causeOfDeletion) {
    if (verdict instanceof Verdict.Apply apply) {
      apply(incoming, apply.generation());
      return Judgement.of(incoming, Outcome.APPLIED);
    }
    if (verdict instanceof Verdict.Delete delete) {
      return Judgement.of(incoming, delete(incoming, delete.generation(), causeOfDeletion));
    }
    if (verdict instanceof Verdict.Reject reject) {
      return reject(incoming, reject.reason());
    }
    if (verdict instanceof Verdict.Unchanged) {
      return Judgement.of(incoming, Outcome.UNCHANGED);
    }
    throw new IllegalArgumentException("not a verdict to carry out: " + verdict);
  }

  /** Makes a write the live record. A pulled record's generation is the fresh number instead. */
  LedgerRecord apply(Incoming write, long generation) {
    Sealed picture = requireNonNull(write.picture());
    LedgerRecord row = rowFor(write);
    row.id = write.id();
    if (row.isDeletedFor(Cause.NEVER_LIVE)) {
      row.witness = null;
    }
    long number = tx.draw();
    History.Kind kind =
        row.isLive()
            ? History.Kind.UPDATED
            : row.witness == null ? History.Kind.CREATED : History.Kind.RECREATED;
    Readers readers =
        pulled
            ? pulledReaders(picture.readers())
            : ceilings.limit(row.key, generation, picture.readers());
    boolean narrows = row.isLive() && !row.readers.intersect(readers).equals(row.readers);
    makeLive(row, number, pulled ? number : generation);
    rows.replacePicture(row, number, picture.body());
    row.digest = picture.digest();
    row.readers = readers;
    children.attach(row, write.parent());
    rows.deliver(row.key, number, narrows);
    record(row, number, kind, write.actor(), null);
    if (narrows) {
      journal(number, JournalEntry.Kind.NARROWED, row.key, row.generation, null);
    }
    voidHolds(row.key, hold -> !hold.deletion() && isOvertaken(hold, generation));
    return row;
  }

  private Readers pulledReaders(Readers given) {
    return tx.state().namesReaders && given.equals(Readers.EVERYONE) ? Readers.NO_ONE : given;
  }

  private boolean isOvertaken(Holds.Hold hold, long applied) {
    Long held = hold.generation();
    return pulled || (held != null && held <= applied);
  }

  /** Makes the kept picture live again, at the witness's generation if the source is pushed. */
  void restore(LedgerRecord row, String actor) {
    long number = tx.draw();
    makeLive(row, number, pulled ? number : row.generation);
    rows.deliver(row.key, number, false);
    record(row, number, History.Kind.RESTORED, actor, null);
    voidHolds(row.key, hold -> pulled);
  }

  private void makeLive(LedgerRecord row, long number, long generation) {
    Witness witness = row.witness;
    if (!row.isLive()) {
      tx.state().live++;
      row.state = State.LIVE;
      row.liveSince = number;
      row.bucket = Bucket.WHOLE;
      row.missedIn = 0;
      if (witness != null && witness.generation() == generation) {
        row.witness = new Witness(generation, witness.at(), witness.cause(), true);
      }
    }
    row.generation = generation;
  }

  /** Gives an ID a witness, or strengthens the one it has. */
  Outcome delete(Incoming deletion, long generation, Cause cause) {
    Outcome outcome = deleteOne(deletion, generation, cause);
    if (outcome == Outcome.DELETED && !pulled) {
      children.loseParent(deletion.key(), deletion.actor());
    }
    return outcome;
  }

  Outcome deleteOne(Incoming deletion, long generation, Cause cause) {
    LedgerRecord row = rowFor(deletion);
    Witness old = row.isLive() || row.isDeletedFor(Cause.NEVER_LIVE) ? null : row.witness;
    Cause strongest = old == null ? cause : old.cause().strongest(cause);
    boolean later = old == null || (!pulled && generation > old.generation());
    boolean news = old == null || later || strongest != old.cause();
    if (!news && !pulled) {
      return Outcome.UNCHANGED;
    }
    long number = tx.draw();
    boolean wasLive = row.isLive();
    if (wasLive) {
      tx.state().live--;
      row.state = State.DELETED;
      rows.deliver(row.key, number, true);
    }
    row.generation = pulled ? number : generation;
    row.witness =
        new Witness(row.generation, old == null || later ? tx.now() : old.at(), strongest, false);
    rows.put(row);
    if (news) {
      record(row, number, History.Kind.DELETED, deletion.actor(), strongest);
    }
    voidHolds(row.key, hold -> !isWriteAbove(hold, row.generation));
    return wasLive || (later && !pulled) ? Outcome.DELETED : Outcome.UNCHANGED;
  }

  private static boolean isWriteAbove(Holds.Hold hold, long generation) {
    Long held = hold.generation();
    return !hold.deletion() && held != null && held > generation;
  }

  /** Notes "gone" about a pulled record that never was live. It only turns away older answers. */
  void noteNeverLive(Question question) {
    LedgerRecord known = rows.get(question.key());
    LedgerRecord row = known != null ? known : new LedgerRecord(question.key(), question.id());
    row.state = State.PURGED;
    row.generation = tx.draw();
    row.witness = new Witness(row.generation, tx.now(), Cause.NEVER_LIVE, false);
    rows.put(row);
    voidHolds(row.key, hold -> true);
  }

  /** Gives a pulled record or its witness a fresh number, which turns away every older answer. */
  void refresh(LedgerRecord row) {
    row.generation = tx.draw();
    Witness witness = row.witness;
    if (!row.isLive() && witness != null) {
      row.witness = new Witness(row.generation, witness.at(), witness.cause(), false);
    }
    rows.put(row);
  }

  /**
   * Takes away readers whom a write that cannot be applied no longer names. A deleted record loses
   * them too, since its picture may be restored.
   */
  void narrow(LedgerRecord row, Readers readers, long generation, String actor) {
    if (takeReaders(row, readers, actor)) {
      journal(row.lastEvent, JournalEntry.Kind.NARROWED, row.key, generation, null);
    }
  }

  private boolean takeReaders(LedgerRecord row, Readers readers, String actor) {
    Readers left = row.readers.intersect(readers);
    if (left.equals(row.readers) || !(row.isLive() || (!pulled && row.state == State.DELETED))) {
      return false;
    }
    long number = tx.draw();
    row.readers = left;
    if (pulled) {
      // No picture from the source equals this one now, so the next to come is applied.
      row.digest = Hash.ZERO;
    }
    if (row.isLive()) {
      rows.deliver(row.key, number, true);
    }
    record(row, number, History.Kind.NARROWED, actor, null);
    return true;
  }

  /** Lets no one read a pulled record, and has the next pass fetch it whatever its version. */
  void outdate(LedgerRecord row, String actor) {
    takeReaders(row, Readers.NO_ONE, actor);
    row.digest = Hash.ZERO;
    row.version = Version.OUTDATED;
    rows.put(row);
  }

  /**
   * Drops the text and the readers of a live record whose source is known to have moved on, since
   * the change may have been a redaction. It stays live, and empty, until the next write is
   * applied.
   */
  void withdraw(LedgerRecord row, String actor) {
    if (!row.isLive() || (row.revision == 0 && row.readers.equals(Readers.NO_ONE))) {
      return;
    }
    if (tx.subjectField().isPresent()) {
      rows.flush();
      tx.subjectKeys().keep(List.of(row));
    }
    long number = tx.draw();
    row.readers = Readers.NO_ONE;
    row.digest = Hash.ZERO;
    rows.replacePicture(row, number, new byte[0]);
    rows.deliver(row.key, number, true);
    record(row, number, History.Kind.WITHDRAWN, actor, null);
    journal(number, JournalEntry.Kind.NARROWED, row.key, row.generation, null);
  }

  void orphan(LedgerRecord row, String actor) {
    row.orphan = true;
    record(row, tx.draw(), History.Kind.ORPHANED, actor, null);
  }

  void purge(LedgerRecord row) {
    row.state = State.PURGED;
    row.readers = Readers.NO_ONE;
    rows.replacePicture(row, 0, new byte[0]);
    record(row, tx.draw(), History.Kind.PURGED, "purge_after", null);
  }

  /** Leaves a witness with no ID, once {@link RecordTraces} has cleared the other tables. */
  void erase(Hash key, String actor) {
    LedgerRecord known = rows.get(key);
    LedgerRecord row = known != null ? known : new LedgerRecord(key, null);
    long number = tx.draw();
    tx.state().live -= row.isLive() ? 1 : 0;
    row.state = State.ERASED;
    row.id = null;
    row.version = Version.NONE;
    row.digest = Hash.ZERO;
    row.readers = Readers.NO_ONE;
    row.parent = null;
    row.orphan = false;
    row.lastEvent = 0;
    row.generation = pulled ? number : row.generation;
    row.witness = new Witness(row.generation, tx.now(), Cause.ERASURE, false);
    rows.replacePicture(row, 0, new byte[0]);
    // Even one that was never live: each sink then has a fence against it.
    rows.deliver(key, number, true);
    record(row, number, History.Kind.ERASED, actor, Cause.ERASURE);
    voidHolds(key, hold -> true);
    if (!pulled) {
      children.loseParent(key, actor);
    }
  }

  /** Holds a change, unless a person has dismissed the same one. Returns whether it is held. */
  boolean hold(Incoming incoming, Reason reason) {
    LedgerRecord row = rows.get(incoming.key());
    Sealed picture = incoming.picture();
    // A deletion has no content, so its dismissal lasts only while the record stays as it is.
    Hash digest =
        picture != null ? picture.digest() : new Hash(0, row == null ? 0 : row.generation);
    if (tx.holds().wasDismissed(incoming.key(), digest)) {
      return false;
    }
    Long generation = pulled ? null : incoming.generation();
    Instant since = tx.now();
    for (Holds.Hold earlier : rows.holdsOf(incoming.key())) {
      if (earlier.deletion() == (picture == null)) {
        if (isSameOrNewer(earlier, digest, generation)) {
          return true;
        }
        since = earlier.since();
        tx.holds().remove(earlier);
      }
    }
    long number = tx.draw();
    tx.holds()
        .add(
            new Holds.Hold(
                number,
                incoming.key(),
                picture == null,
                incoming.id(),
                tx.now(),
                since,
                incoming.actor(),
                reason,
                generation,
                digest,
                incoming.parent()),
            // To keep the content would undo the erasure. Even its readers may name the subject.
            reason == Reason.ERASED_SUBJECT
                ? new Sealed(new byte[0], Readers.NO_ONE, digest)
                : picture);
    if (reason == Reason.ERASED_SUBJECT) {
      tx.subjectKeys().noteHeld(incoming.key(), subjects.namedBy(incoming));
    }
    rows.noteHeld(incoming.key());
    if (row != null) {
      rows.addEvent(
          row,
          number,
          new History.Event(
              History.Kind.HELD, tx.now(), generation, incoming.actor(), Names.of(reason), digest));
    }
    return true;
  }

  private static boolean isSameOrNewer(Holds.Hold earlier, Hash digest, @Nullable Long generation) {
    Long held = earlier.generation();
    return (held != null && generation != null && held > generation)
        || (Objects.equals(held, generation) && earlier.digest().equals(digest));
  }

  /** Logs a rejection. An erased record's leaves no trace. */
  Judgement reject(Incoming incoming, Reason reason) {
    Judgement judgement =
        Judgement.against(rows.get(incoming.key()), incoming, Outcome.REJECTED, reason);
    if (reason != Reason.ERASED) {
      log(
          incoming.key(),
          new Rejections.Rejection(
              tx.draw(),
              incoming.id(),
              tx.now(),
              incoming.actor(),
              reason,
              judgement.generation(),
              judgement.witnessGeneration(),
              judgement.liveGeneration()));
    }
    return judgement;
  }

  void log(Hash key, Rejections.Rejection rejection) {
    rejections.add(new Rejections.Keyed(key, rejection));
  }

  private void voidHolds(Hash key, Predicate<Holds.Hold> which) {
    for (Holds.Hold hold : rows.holdsOf(key)) {
      if (which.test(hold)) {
        tx.holds().remove(hold);
      }
    }
  }

  private LedgerRecord rowFor(Incoming incoming) {
    LedgerRecord row = rows.get(incoming.key());
    return row != null ? row : new LedgerRecord(incoming.key(), incoming.id());
  }

  private void record(
      LedgerRecord row, long number, History.Kind kind, String actor, @Nullable Cause cause) {
    rows.addEvent(
        row,
        number,
        new History.Event(
            kind,
            tx.now(),
            row.generation,
            actor,
            cause == null ? null : Names.of(cause),
            row.isLive() && !pulled ? row.digest : null));
    moved = true;
    JournalEntry.Kind lasting =
        switch (kind) {
          case DELETED -> JournalEntry.Kind.DELETED;
          case RESTORED -> JournalEntry.Kind.RESTORED;
          case RECREATED -> JournalEntry.Kind.RECREATED;
          case ERASED -> JournalEntry.Kind.ERASED;
          default -> null;
        };
    if (lasting != null) {
      journal(number, lasting, row.key, row.generation, cause);
    }
  }

  void journal(
      long number, JournalEntry.Kind kind, Hash key, long generation, @Nullable Cause cause) {
    moved = true;
    if (journals) {
      journal.add(new JournalEntry(number, kind, key, generation, cause, tx.now()));
    }
  }

  /** For a replay, whose entries are in the journal already. */
  void stopJournal() {
    journals = false;
  }

  /** Whether any record has changed, so that the journal has something to learn. */
  boolean moved() {
    return moved;
  }

  void flush() {
    rows.flush();
    tx.rejections().add(rejections);
    rejections.clear();
    JournalEntry.add(tx, journal);
    journal.clear();
  }
}
