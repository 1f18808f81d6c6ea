package dev.staygone.testkit.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SimulatorTest {
  private static final String QUICK_SET = "1..150";

  /**
   * {@code -Dseeds=FIRST..LAST} or {@code -Dseeds=N} chooses others, and {@code -Dtrace} prints
   * each step.
   */
  @Test
  void everySeedKeepsThePromises() {
    String seeds = System.getProperty("seeds", QUICK_SET);
    assertThat(seeds).as("-Dseeds, as in 7 or 1..5000").matches("\\d{1,18}(\\.\\.\\d{1,18})?");
    String[] ends = seeds.split("\\.\\.", -1);
    long first = Long.parseLong(ends[0]);
    long last = Long.parseLong(ends[ends.length - 1]);
    assertThat(last).as("the last seed").isGreaterThanOrEqualTo(first);
    Consumer<String> trace = Boolean.getBoolean("trace") ? System.out::println : step -> {};

    LongStream.rangeClosed(first, last).forEach(seed -> Simulator.run(seed, trace));

    System.out.println("Seeds " + first + " to " + last + " passed.");
  }

  @Test
  void aSeedReplaysExactly() {
    for (long seed = 1; seed <= 5; seed++) {
      assertThat(traceOf(seed)).hasSizeGreaterThan(100).isEqualTo(traceOf(seed));
    }
    assertThat(traceOf(1)).isNotEqualTo(traceOf(2));
  }

  private static List<String> traceOf(long seed) {
    List<String> trace = new ArrayList<>();
    Simulator.run(seed, trace::add);
    return trace;
  }
}
