package dev.staygone.simulator.races;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class ErasureCrashTest {
  private static final String ERASED = "to-be-erased";

  @Test
  void anErasureSurvivesACrashAtEachStep() {
    List<Outcome> outcomes = new ArrayList<>();
    while (!outcomes.contains(Outcome.ENDED)) {
      outcomes.add(crashAt(outcomes.size() + 1));
    }

    assertThat(outcomes).isSorted().startsWith(Outcome.NOT_COMMITTED);
    assertThat(outcomes).filteredOn(Outcome.COMMITTED::equals).hasSizeGreaterThan(20);
  }

  private enum Outcome {
    NOT_COMMITTED,
    COMMITTED,
    ENDED
  }

  private static Outcome crashAt(int step) {
    try (Script script = new Script(true, false, List.of(ERASED, "neighbour"))) {
      script.sync();
      AtomicBoolean ended = new AtomicBoolean();

      script.run(
          job -> {
            job.crashesIn = step;
            script.operators.erase(job, Script.SOURCE, ERASED);
            ended.set(true);
          });
      boolean committed = script.site.observed.isErased(ERASED);
      script.site.settleErasures();
      script.run(job -> script.site.command().sources().reconcile(Script.SOURCE, false));

      List<String> left = committed ? List.of("neighbour") : List.of("neighbour", ERASED);
      assertThat(script.site.observed.live()).containsOnlyKeys(left);
      script.site.sinks.forEach(one -> assertThat(one.sink.pages()).containsOnlyKeys(left));
      return ended.get() ? Outcome.ENDED : committed ? Outcome.COMMITTED : Outcome.NOT_COMMITTED;
    }
  }
}
