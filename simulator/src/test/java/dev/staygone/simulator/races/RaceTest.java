package dev.staygone.simulator.races;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.gate.DeletionCause;
import dev.staygone.reconcile.ProbeRotation;
import dev.staygone.review.ReviewItem;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/**
 * Races that once broke an invariant. They are scripted step by step, since a seed's run changes
 * with the code.
 */
class RaceTest {
  @Test
  void aDeletionVoidsAnApprovalThatIsStillAskingTheSource() {
    try (Script script = new Script(false, false)) {
      script.sync();
      script.become("a", SourceTruth.Presence.GONE);
      script.sync();
      script.become("a", SourceTruth.Presence.PRESENT);
      script.sync();
      ReviewItem hold = script.waiting().get(0);

      Script.Stall approval =
          script.stall("a", 0, job -> script.operators.decide(job, hold, true, job.started));
      script.run(job -> script.operators.delete(job, Script.SOURCE, "a"));
      approval.release();

      assertThat(script.ledgerHas("a").cause()).isEqualTo(DeletionCause.OPERATOR);
    }
  }

  @Test
  void aSuspectThatAnotherJobHasDeletedRaisesNoHalt() {
    try (Script script = new Script(true, false)) {
      script.sync();
      script.become("a", SourceTruth.Presence.GONE);

      // Its second answer is the probe that deletes the record and uses up the allowance.
      Script.Stall first =
          script.stall("a", 1, job -> script.site.command().sources().sync(Script.SOURCE));
      script.become("a", SourceTruth.Presence.GONE);
      script.run(job -> script.readChanges());
      first.release();
      script.sync();

      assertThat(script.ledgerHas("a").isDeleted()).isTrue();
      assertThat(script.waiting()).isEmpty();
    }
  }

  @Test
  void anAnswerFromBeforeARotationIsAskedAgain() {
    try (Script script = new Script(true, true)) {
      script.become("a", SourceTruth.Presence.GONE);
      script.sync();
      script.become("a", SourceTruth.Presence.PRESENT);

      Script.Stall reader = script.stall("a", 0, job -> script.readChanges());
      script.become("a", SourceTruth.Presence.TRASHED);
      long trashed = script.scheduler.clock.advance(Duration.ofHours(2).toMillis());
      script.run(
          job ->
              new ProbeRotation(script.cast.mirror.run(script.site.workspace))
                  .probeWhatIsDue(() -> {}));
      reader.release();
      script.run(job -> script.reconcile());

      assertThat(script.cast.checkProof()).isGreaterThan(trashed);
      assertThat(script.ledgerHas("a").isLive()).isFalse();
    }
  }

  @Test
  void aSkippedEventTurnsAwayARestoreThatReadAnotherVersion() {
    try (Script script = new Script(true, false)) {
      script.sync();
      SourceTruth.Entry first = script.source.truth.of("a").now();
      script.run(job -> script.operators.delete(job, Script.SOURCE, "a"));
      script.source.truth.set("a", script.source.truth.edited("a"));

      Script.Stall restore =
          script.stall("a", 0, job -> script.operators.restore(job, Script.SOURCE, "a"));
      script.source.change("a", first);
      script.run(job -> script.readChanges());
      restore.release();

      assertThat(script.ledgerHas("a").page()).isEqualTo(first.page());
    }
  }

  @Test
  void anUnansweredRemovalTurnsAwayARestoreThatReadEarlier() {
    try (Script script = new Script(true, false)) {
      script.sync();
      script.run(job -> script.operators.delete(job, Script.SOURCE, "a"));

      Script.Stall restore =
          script.stall("a", 0, job -> script.operators.restore(job, Script.SOURCE, "a"));
      script.become("a", SourceTruth.Presence.GONE);
      script.failing = true;
      script.run(job -> script.readChanges());
      script.failing = false;
      restore.release();

      assertThat(script.ledgerHas("a").isLive()).isFalse();
    }
  }

  @Test
  void anEditThatIsUndoneDuringAPassMayLandAfterItAndIsThenUndoneToo() {
    try (Script script = new Script(true, false)) {
      script.sync();
      SourceTruth.Entry first = script.source.truth.of("a").now();
      script.edit("a");
      SimContent edited = script.source.truth.of("a").now().page();
      script.listingHeld = true;
      script.run(script.cast::pass);

      Script.Stall reader = script.stall("a", 0, job -> script.readChanges());
      script.source.change("a", first);
      script.listingHeld = false;
      script.run(job -> {});
      reader.release();
      assertThat(script.ledgerHas("a").page()).isEqualTo(edited);

      script.run(job -> script.readChanges());
      assertThat(script.ledgerHas("a").page()).isEqualTo(first.page());
    }
  }

  @Test
  void textThatWasBeingParsedDuringAnErasureIsNotCached() {
    String id = "to-be-erased";
    try (Script script = new Script(true, false, List.of(id))) {
      script.sync();
      script.site.parserHeld = true;
      AtomicBoolean ended = new AtomicBoolean(true);
      // Only some versions are documents.
      while (ended.getAndSet(false)) {
        script.edit(id);
        script.run(
            job -> {
              script.site.command().sources().sync(Script.SOURCE);
              ended.set(true);
            });
      }

      script.run(job -> script.operators.erase(job, Script.SOURCE, id));
      assertThat(script.site.erasures().pending()).isEmpty();
      script.site.parserHeld = false;
      script.run(job -> {});

      assertThat(ended).isTrue();
      script.site.settleErasures();
    }
  }
}
