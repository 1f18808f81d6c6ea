package dev.staygone.app.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The Java gate and the guard's SQL decide alike. See {@link Twins} for the steps. */
class GuardParityTest {
  @RegisterExtension static final SharedHome SHARED = new SharedHome();

  /** Each case has IDs of its own, which begin with #. */
  private static final String CASES =
      """
      A live record
      write #a 5 x -> accepted
      write #a 5 x -> accepted
      write #a 5 y -> held: conflict
      write #a 4 y -> rejected: behind_live
      write #a 6 y -> accepted
      approve #a -> nothing

      A deleted record
      write #a 8 x -> accepted
      delete #a -> deleted
      write #a 7 x admin marker -> rejected: older_than_witness
      write #a 9 x admin marker -> rejected: older_than_witness
      write #a 10 x admin -> held: unclear_intent
      write #a 11 x marker -> held: untrusted_marker
      write #a 12 x admin marker -> accepted
      write #a 9 x -> rejected: older_than_witness
      write #a 13 y -> accepted

      No generation
      write #a null x -> held: no_generation
      approve #a -> live at 0
      write #a 3 x -> accepted
      write #a null y -> held: no_generation
      approve #a -> live at 3
      write #a 3 y -> accepted
      delete #a -> deleted
      write #a null z admin marker -> held: no_generation
      approve #a -> live at 4
      write #a 4 z -> accepted
      write #a 3 z -> rejected: older_than_witness

      A record keeps its newest hold, until a deletion at that generation
      write #a 1 x -> accepted
      delete #a -> deleted
      write #a 9 x -> held: unclear_intent
      write #a 7 x -> held: unclear_intent
      write #a 3 x admin marker -> accepted
      delete #a -> deleted
      approve #a -> live at 9
      write #a 9 y -> held: conflict
      delete #a -> deleted
      approve #a -> nothing

      A hold that was overtaken can return as a conflict
      write #a 1 x -> accepted
      delete #a -> deleted
      write #a 5 x -> held: unclear_intent
      write #a 5 y admin marker -> accepted
      write #a 5 x -> held: conflict
      approve #a -> live at 5

      A dismissed picture is not held again at any generation
      write #a 1 x -> accepted
      delete #a -> deleted
      write #a 5 x -> held: unclear_intent
      dismiss #a -> absent
      write #a 5 x -> rejected: dismissed
      write #a 6 x -> rejected: dismissed
      write #a 6 y -> held: unclear_intent
      write #a 7 x admin marker -> accepted

      Parents
      write #c 1 x under #p null -> accepted
      write #p 4 x -> accepted
      delete #p -> deleted
      write #c 2 x under #p 9 -> held: stale_reference
      write #p 6 x admin marker -> accepted
      write #c 2 x under #p 5 -> held: stale_reference
      write #c 3 x under #p null -> held: stale_reference
      write #d 1 x under #p 6 -> accepted
      approve #c -> live at 3

      An erased record
      write #a 1 x -> accepted
      write #a 1 y -> held: conflict
      erase #a -> erased
      write #a null x -> rejected: erased
      write #a 99 x admin marker -> rejected: erased
      write #c 1 x under #a 99 -> held: stale_reference
      approve #a -> nothing

      A fourth rejection against one witness pauses writes, but no deletion or approval
      write #a 1 x -> accepted
      write #b 1 x -> accepted
      write #h null x -> held: no_generation
      delete #a -> deleted
      write #a 1 x -> rejected: older_than_witness
      write #a 2 x -> rejected: older_than_witness
      write #a 1 x -> rejected: older_than_witness
      write #a 1 x -> rejected: older_than_witness, paused: repeated_rejections
      write #b 2 x -> refused, paused: repeated_rejections
      delete #b -> deleted, paused: repeated_rejections
      approve #h -> live at 0, paused: repeated_rejections
      resume -> resumed
      write #a 1 x -> rejected: older_than_witness

      Generations that move backwards
      write #a 9 x -> accepted
      write #a 1 x -> rejected: behind_live
      write #a 2 x -> rejected: behind_live, paused: generation_moved_backwards
      resume -> resumed
      write #a 3 x -> rejected: behind_live
      """;

  private static Twins twins;

  @BeforeAll
  static void install() {
    twins = new Twins(SHARED.home);
  }

  @TestFactory
  Stream<DynamicTest> theTableOfCases() {
    String[] cases = CASES.split("\n\n", -1);
    return IntStream.range(0, cases.length)
        .mapToObj(
            number -> {
              List<String> lines = cases[number].replace("#", "case" + number).lines().toList();
              return DynamicTest.dynamicTest(
                  lines.get(0),
                  () -> {
                    twins.step("resume");
                    for (String line : lines.subList(1, lines.size())) {
                      String[] sides = line.split(" -> ", 2);
                      assertThat(twins.step(sides[0])).as(line).isEqualTo(sides[1]);
                    }
                    twins.compareQueues();
                  });
            });
  }

  @Test
  void randomSteps() {
    long seed = Long.getLong("guard.seed", 18);
    Random random = new Random(seed);
    List<String> steps = new ArrayList<>();
    Map<String, Long> latest = new HashMap<>();
    Set<String> outcomes = new TreeSet<>();
    for (int number = 0; number < Integer.getInteger("guard.steps", 300); number++) {
      // The IDs in use shift, so that new and erased ones keep turning up.
      String id = "random" + (number / 40 + random.nextInt(3));
      String step = number % 300 == 90 ? "erase " + id : randomStep(random, number, id, latest);
      steps.add(step);
      try {
        outcomes.add(twins.step(step).replaceFirst(",.*", ""));
      } catch (AssertionError difference) {
        throw new AssertionError("Seed " + seed + ":\n" + String.join("\n", steps), difference);
      }
    }
    twins.compareLogs();
    assertThat(outcomes)
        .contains(
            "accepted",
            "refused",
            "rejected: older_than_witness",
            "rejected: behind_live",
            "rejected: erased",
            "held: no_generation",
            "held: conflict",
            "held: unclear_intent",
            "held: untrusted_marker",
            "held: stale_reference");
  }

  private static String randomStep(Random random, int number, String id, Map<String, Long> latest) {
    int roll = random.nextInt(100);
    if (twins.pause().isPresent() && random.nextBoolean()) {
      return "resume";
    }
    if (roll < 15) {
      return "delete " + id;
    }
    if (roll < 30 && twins.isHeld(id)) {
      return (roll < 24 ? "approve " : "dismiss ") + id;
    }
    Optional<Long> live = twins.generationOf(id);
    live.ifPresent(now -> latest.put(id, now));
    long generation = latest.getOrDefault(id, 1L) - 1 + random.nextInt(live.isPresent() ? 4 : 6);
    // Only the ledger has the history that tells a replay from a counter that fell, so no write
    // below a live row repeats another.
    String name =
        generation < live.orElse(Long.MIN_VALUE) ? "once" + number : "name" + random.nextInt(2);
    return "write %s %s %s%s%s%s"
        .formatted(
            id,
            random.nextInt(10) == 0 ? null : generation,
            name,
            random.nextBoolean() ? " admin" : "",
            random.nextBoolean() ? " marker" : "",
            random.nextInt(4) > 0
                ? ""
                : " under random%d %s"
                    .formatted(
                        number / 40 + random.nextInt(3),
                        random.nextInt(5) == 0 ? null : random.nextInt(12)));
  }
}
