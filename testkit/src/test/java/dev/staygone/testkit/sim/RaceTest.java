package dev.staygone.testkit.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.gate.Cause;
import dev.staygone.review.Item;
import org.junit.jupiter.api.Test;

/**
 * Races that once broke a promise, played step by step, since a seed's run changes with the code.
 */
class RaceTest {
  @Test
  void aDeletionVoidsAnApprovalThatIsStillAskingTheSource() {
    try (Script script = new Script(false, false)) {
      script.sync();
      script.become("a", Truth.Presence.GONE);
      script.sync();
      script.become("a", Truth.Presence.PRESENT);
      script.sync();
      Item hold = script.waiting().get(0);

      Script.Stall approval =
          script.stall("a", 0, job -> script.operators.decide(job, hold, true, job.started));
      script.run(job -> script.operators.delete(job, Script.SOURCE, "a"));
      approval.release();

      assertThat(script.ledgerHas("a").cause()).isEqualTo(Cause.OPERATOR);
    }
  }

  @Test
  void aSuspectThatAnotherJobHasDeletedRaisesNoHalt() {
    try (Script script = new Script(true, false)) {
      script.sync();
      script.become("a", Truth.Presence.GONE);

      // Its second answer is the probe that deletes the record and uses up the allowance.
      Script.Stall first = script.stall("a", 1, job -> script.site.command().sync(Script.SOURCE));
      script.become("a", Truth.Presence.GONE);
      script.run(job -> script.readChanges());
      first.release();
      script.sync();

      assertThat(script.ledgerHas("a").isDeleted()).isTrue();
      assertThat(script.waiting()).isEmpty();
    }
  }
}
