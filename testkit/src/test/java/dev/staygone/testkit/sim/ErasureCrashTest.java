package dev.staygone.testkit.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class ErasureCrashTest {
  private static final String ERASED = "to-be-erased";

  @Test
  void anErasureSurvivesACrashAtEachStep() {
    int step = 1;
    while (!endsDespiteACrashAt(step)) {
      step++;
    }

    assertThat(step).as("the steps of an erasure").isGreaterThan(20);
  }

  private static boolean endsDespiteACrashAt(int step) {
    try (Script script = new Script(true, false, List.of(ERASED, "neighbour"))) {
      script.sync();
      AtomicBoolean ended = new AtomicBoolean();

      script.run(
          job -> {
            job.crashesIn = step;
            script.operators.erase(job, Script.SOURCE, ERASED);
            ended.set(true);
          });
      script.site.settleErasures();
      script.run(job -> script.site.command().reconcile(Script.SOURCE, false));

      // A look at the clock, and the start of the request, come before its commit.
      List<String> left = step <= 2 ? List.of("neighbour", ERASED) : List.of("neighbour");
      assertThat(script.site.observed.live()).containsOnlyKeys(left);
      script.site.sinks.forEach(one -> assertThat(one.sink.pages()).containsOnlyKeys(left));
      return ended.get();
    }
  }
}
