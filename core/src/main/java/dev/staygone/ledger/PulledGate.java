package dev.staygone.ledger;

import static java.util.Objects.requireNonNull;

import dev.staygone.gate.Cause;
import dev.staygone.gate.Change;
import dev.staygone.gate.Gate;
import dev.staygone.gate.Reason;
import dev.staygone.gate.State;
import dev.staygone.gate.Verdict;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Readers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes a pulled source's answers through the gate, within one transaction. */
public final class PulledGate {
  private final Transaction tx;
  private final Transitions transitions;
  private final String actor;
  private final Tally tally = new Tally();
  private long unfetchable;

  PulledGate(Transaction tx, String actor) {
    this.tx = tx;
    this.transitions = tx.transitions;
    this.actor = actor;
  }

  /**
   * How far a source's word goes.
   *
   * @param recreation whether a record that it had removed returns without review
   * @param orderedVersions whether a version that falls is a fault
   * @param listed whether a listing has just named the records, so that they should exist
   * @param expectsReaders whether a record that names no readers is public only while no record
   *     names any
   */
  public record Trust(
      boolean recreation, boolean orderedVersions, boolean listed, boolean expectsReaders) {
    public Trust(boolean recreation, boolean orderedVersions) {
      this(recreation, orderedVersions, false, false);
    }
  }

  /** How many listed records that never were live the source did not find, or would not give. */
  public long unfetchable() {
    return unfetchable;
  }

  /** What has become of the questions and answers so far. */
  public Tally tally() {
    return tally;
  }

  /**
   * Returns the questions that are worth asking.
   *
   * @param listed whether they come from a listing. An event is a sign of change even with no
   *     version, and a listing's entry is not.
   */
  public List<Question> sift(List<Question> questions, boolean listed) {
    transitions.rows.load(questions.stream().map(Question::key).toList());
    Set<Hash> barred = erasedByATwin(questions);
    return questions.stream()
        .filter(question -> !barred.contains(question.key()) && isWorthAsking(question, listed))
        .toList();
  }

  /**
   * Among the records that are new to this source. One that it has mirrored is erased in its own
   * right.
   */
  private Set<Hash> erasedByATwin(List<Question> questions) {
    List<Question> fresh =
        questions.stream()
            .filter(
                question -> {
                  LedgerRecord row = transitions.rows.get(question.key());
                  return row == null || row.isDeletedFor(Cause.NEVER_LIVE);
                })
            .toList();
    return fresh.isEmpty() ? Set.of() : tx.twins().erasedAmong(tx, fresh);
  }

  private boolean isWorthAsking(Question question, boolean listed) {
    LedgerRecord row = transitions.rows.get(question.key());
    if (row == null) {
      return true;
    }
    boolean sameVersion = question.named().isKnown() && question.named().equals(row.version);
    if (row.isLive() && sameVersion) {
      // The event may be a replay, or the source may have gone back to this version. Either way,
      // an answer that is on its way must be asked again.
      transitions.refresh(row);
      place(row, question);
      tally.add(Outcome.UNCHANGED);
      return false;
    }
    boolean unchanged = sameVersion || (listed && !question.named().isKnown());
    return row.state != State.ERASED && !(unchanged && passOverOperatorDeletion(row));
  }

  /** Judges and applies answers. Returns the questions whose answers were too old. */
  public List<Question> admit(List<Reply> replies, Trust trust) {
    if (trust.expectsReaders()
        && !tx.state().namesReaders
        && replies.stream().anyMatch(PulledGate::isRestricted)) {
      closePublicRecords();
    }
    List<Hash> keys = replies.stream().map(reply -> reply.question().key()).toList();
    transitions.rows.load(keys);
    Map<Hash, Questions.Open> open = tx.questions().find(keys);
    boolean paused = tx.state().pause != null;
    Containers.Moves moves = tx.containers().movesIn(replies);
    Set<Hash> barred = erasedByATwin(replies.stream().map(Reply::question).toList());
    transitions.subjects.load(
        replies.stream()
            .map(Reply::said)
            .filter(Reply.Present.class::isInstance)
            .map(said -> ((Reply.Present) said).picture()));
    List<Question> tooOld = new ArrayList<>();
    for (Reply reply : replies) {
      Question question = reply.question();
      Questions.Open queued = open.get(question.key());
      Fate fate;
      if (barred.contains(question.key())) {
        tally.add(Outcome.REJECTED);
        fate = Fate.SETTLED;
      } else if (reply.said() instanceof Reply.Present present) {
        boolean skipped = queued != null && queued.skipped();
        fate =
            moves.overtook(reply, present)
                ? Fate.TOO_OLD
                : admitPresent(reply, present, trust, skipped, paused);
        if (fate != Fate.TOO_OLD) {
          moves.place(transitions.rows.get(question.key()), present);
        }
      } else if (reply.said() instanceof Reply.Absent absent) {
        fate = admitAbsent(reply, absent, trust.listed(), queued);
      } else {
        fate = admitUnknown(question, (Reply.Unknown) reply.said());
      }
      if (fate == Fate.TOO_OLD) {
        tooOld.add(question);
      } else if (fate == Fate.SETTLED && queued != null && queued.number() < reply.number()) {
        tx.questions().remove(question.key());
      }
    }
    moves.save();
    return tooOld;
  }

  private static boolean isRestricted(Reply reply) {
    return reply.said() instanceof Reply.Present present
        && !present.picture().readers().equals(Readers.EVERYONE);
  }

  /**
   * The source does restrict its records, so one that names no readers has lost them on the way.
   */
  private void closePublicRecords() {
    tx.state().namesReaders = true;
    transitions.flush();
    for (List<LedgerRecord> page :
        Paged.<LedgerRecord, Hash>pages(
            Hash.ZERO,
            after -> tx.records().inState(State.LIVE, after, Paged.SIZE),
            LedgerRecord::key)) {
      page.stream()
          .filter(row -> row.readers.equals(Readers.EVERYONE))
          .forEach(row -> transitions.narrow(row, Readers.NO_ONE, row.generation, actor));
      transitions.flush();
    }
  }

  public long countLive(List<Hash> keys) {
    transitions.rows.load(keys);
    return keys.stream()
        .map(transitions.rows::get)
        .filter(row -> row != null && row.isLive())
        .count();
  }

  /** Notes that a pass did not list these records, and found them present. */
  public void noteMissed(Collection<Hash> keys, Pass pass) {
    transitions.rows.load(keys);
    for (Hash key : keys) {
      LedgerRecord row = requireNonNull(transitions.rows.get(key));
      row.missedIn = pass.number();
      transitions.rows.put(row);
    }
  }

  private static void place(LedgerRecord row, Question question) {
    if (question.bucket() != Bucket.WHOLE) {
      row.bucket = question.bucket();
    }
  }

  private enum Fate {
    SETTLED,
    QUEUED,
    TOO_OLD
  }

  private Fate admitUnknown(Question question, Reply.Unknown unknown) {
    LedgerRecord row = transitions.rows.get(question.key());
    // No answer could bring it back, so one broken record need not hold up every pass.
    boolean moot = row != null && (row.state == State.ERASED || passOverOperatorDeletion(row));
    return moot ? Fate.SETTLED : queue(question, Questions.Why.UNKNOWN, unknown.reason());
  }

  /**
   * Returns whether an operator deleted the record, so that a question about it may be dropped. Its
   * witness then gets a fresh number, since a restore may be on its way with an older answer.
   */
  private boolean passOverOperatorDeletion(LedgerRecord row) {
    boolean deleted = row.isDeletedFor(Cause.OPERATOR);
    if (deleted) {
      transitions.refresh(row);
    }
    return deleted;
  }

  private Fate admitAbsent(
      Reply reply, Reply.Absent absent, boolean listed, Questions.@Nullable Open queued) {
    Question question = reply.question();
    LedgerRecord row = transitions.rows.get(question.key());
    if (row != null && row.isLive() && !absent.confirmed()) {
      return queue(question, Questions.Why.SUSPECT, "");
    }
    if (row == null || row.isDeletedFor(Cause.NEVER_LIVE)) {
      transitions.noteNeverLive(question);
      tally.add(Outcome.UNCHANGED);
      unfetchable += listed && (absent.notFound() || absent.cause() == Cause.ACCESS_LOST) ? 1 : 0;
      if (!absent.notFound()) {
        return Fate.SETTLED;
      }
      // The listing and the fetch disagree, as with a wrong URL or a lagging replica. Only a
      // listing can end that.
      return listed
          ? queue(question, Questions.Why.UNKNOWN, Questions.UNFETCHABLE)
          : queued != null && queued.detail().equals(Questions.UNFETCHABLE)
              ? Fate.QUEUED
              : Fate.SETTLED;
    }
    Verdict verdict = judge(new Change.Delete(reply.number()), row, false);
    if (verdict instanceof Verdict.Delete delete) {
      Incoming deletion = Incoming.deletion(question.key(), question.id(), reply.number(), actor);
      tally.add(transitions.delete(deletion, delete.generation(), absent.cause()));
    }
    return verdict instanceof Verdict.AskAgain ? Fate.TOO_OLD : Fate.SETTLED;
  }

  private Fate admitPresent(
      Reply reply, Reply.Present present, Trust trust, boolean skipped, boolean paused) {
    Question question = reply.question();
    LedgerRecord row = transitions.rows.get(question.key());
    Incoming write =
        new Incoming(question.key(), question.id(), reply.number(), present.picture(), null, actor);
    boolean fell =
        trust.orderedVersions()
            && row != null
            && row.isLive()
            && present.version().isBelow(row.version);
    // A person who resumes the source accepts the versions that it had during the pause.
    Verdict verdict =
        transitions.subjects.overrule(
            judge(write.asChange(markerFor(row, trust), null), row, fell && !skipped), write);
    if (verdict instanceof Verdict.AskAgain) {
      return Fate.TOO_OLD;
    }
    // The answer is no older than the listing, so at worst the listed version costs another fetch.
    Version version = present.version().isKnown() ? present.version() : question.named();
    if (verdict instanceof Verdict.Apply apply && !paused) {
      LedgerRecord applied = transitions.apply(write, apply.generation());
      applied.version = version;
      place(applied, question);
      tally.add(Outcome.APPLIED);
      return Fate.SETTLED;
    }
    if (row != null && row.state == State.ERASED) {
      tally.add(Outcome.REJECTED);
      return Fate.SETTLED;
    }
    if (row == null && ErasedSubjects.holds(verdict)) {
      // The row turns away older answers, and a later "gone" voids the hold through it.
      transitions.noteNeverLive(question);
    }
    if (row != null) {
      transitions.refresh(row);
      place(row, question);
      if (ErasedSubjects.holds(verdict)
          || (fell && !row.digest.equals(present.picture().digest()))) {
        // The change may be a redaction, or the record deleted and made anew under its ID.
        transitions.withdraw(row, actor);
      }
      transitions.narrow(row, present.picture().readers(), row.generation, actor);
      if (verdict instanceof Verdict.Unchanged) {
        row.version = version.isKnown() ? version : row.version;
        tally.add(Outcome.UNCHANGED);
        return Fate.SETTLED;
      }
    }
    if (paused) {
      tally.add(Outcome.REFUSED);
      return queue(question, Questions.Why.PAUSED, "");
    }
    if (verdict instanceof Verdict.Hold hold) {
      tally.add(transitions.hold(write, hold.reason()) ? Outcome.HELD : Outcome.UNCHANGED);
      return Fate.SETTLED;
    }
    return rejectFallenVersion(question, present.version(), requireNonNull(row).version);
  }

  private Fate rejectFallenVersion(Question question, Version fallen, Version live) {
    transitions.log(
        question.key(),
        new Rejections.Rejection(
            tx.draw(),
            question.id(),
            tx.now(),
            actor,
            Reason.BEHIND_LIVE,
            fallen.asLong(),
            null,
            live.asLong()));
    tally.add(Outcome.REJECTED);
    tx.stopConditions().noteBackwards();
    return tx.state().pause == null
        ? queue(question, Questions.Why.UNKNOWN, "its version moved backwards")
        : queue(question, Questions.Why.PAUSED, "");
  }

  /**
   * A first arrival is no recreation, and lost access always returns. An operator's deletion never
   * does.
   */
  private static Change.Marker markerFor(@Nullable LedgerRecord row, Trust trust) {
    boolean trusted =
        row != null
            && (row.isDeletedFor(Cause.NEVER_LIVE)
                || row.isDeletedFor(Cause.ACCESS_LOST)
                || (trust.recreation() && row.isDeletedFor(Cause.SOURCE)));
    return trusted ? Change.Marker.TRUSTED : Change.Marker.NONE;
  }

  private Verdict judge(Change answer, @Nullable LedgerRecord row, boolean versionFell) {
    return Gate.judgeAnswer(
        answer, LedgerRecord.standingOf(row), tx.state().latestPass, versionFell);
  }

  private Fate queue(Question question, Questions.Why why, String detail) {
    LedgerRecord row = transitions.rows.get(question.key());
    int bucket = row != null && question.bucket() == Bucket.WHOLE ? row.bucket : question.bucket();
    tx.questions().queue(tx, question, bucket, why, detail);
    return Fate.QUEUED;
  }
}
