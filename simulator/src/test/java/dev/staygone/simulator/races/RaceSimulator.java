package dev.staygone.simulator.races;

import dev.staygone.simulator.Invariant;
import dev.staygone.simulator.SeededRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Runs one seed of the races: a phase with faults and overlapping jobs, and then a phase without.
 */
public final class RaceSimulator {
  private static final int CROWDED_TURNS = 700;
  private static final int EPISODES = 25;
  private static final int LINES_SHOWN = 40;

  private final SimInstallation site;
  private final Scheduler scheduler;
  private final SeededRandom random;
  private final List<Scenario> casts = new ArrayList<>();
  private final Operators operators;
  private final SharedJobs jobs;
  private final double people;
  private final double deliveries;
  private final double erasures;

  private RaceSimulator(SimInstallation site) {
    this.site = site;
    this.scheduler = site.scheduler;
    this.random = scheduler.dice;
    this.operators = new Operators(site);
    this.jobs = new SharedJobs(site);
    this.people = random.pick(List.of(0.05, 0.15, 0.35));
    // An erased record takes part in no other race, so most seeds erase none.
    this.erasures = random.chance(0.25) ? 0.1 : 0;
    this.deliveries =
        erasures > 0 ? 0.4 : random.pick(List.of(0.03, 0.08, scheduler.isCrowded() ? 0.4 : 0.15));
    int roll = random.between(0, 99);
    if (roll < 90) {
      casts.add(PulledScenario.random(site));
    }
    if (roll >= 85) {
      casts.add(new PushedScenario(site));
    }
  }

  /**
   * Runs one seed. The same code and seed always give the same trace.
   *
   * @param trace receives every step, also where the run fails
   * @throws AssertionError naming the seed, the violated check and the last steps
   */
  public static void run(long seed, Consumer<String> trace) {
    Scheduler scheduler = new Scheduler(new SeededRandom(seed));
    try (SimInstallation site = new SimInstallation(scheduler)) {
      try {
        RaceSimulator simulator = new RaceSimulator(site);
        simulator.storm();
        simulator.settle();
      } catch (Invariant.Violation | RuntimeException e) {
        List<String> steps = scheduler.trace();
        throw new AssertionError(
            "Seed %d failed. %s\nReplay it with -Dseeds=%1$d -Dtrace. Its last steps:\n%s"
                .formatted(
                    seed,
                    e instanceof Invariant.Violation ? e.getMessage() : e,
                    String.join(
                        "\n",
                        steps.subList(Math.max(0, steps.size() - LINES_SHOWN), steps.size()))),
            e);
      } finally {
        scheduler.trace().forEach(trace);
      }
    }
  }

  private void storm() {
    scheduler.setFaulty(true);
    if (scheduler.isCrowded()) {
      double changes = random.pick(List.of(0.04, 0.08, 0.15));
      IntStream.range(0, CROWDED_TURNS).forEach(turn -> crowdedTurn(changes));
    } else {
      IntStream.range(0, EPISODES).forEach(turn -> episode());
    }
  }

  private void crowdedTurn(double changes) {
    stirTheRest(0.02);
    if (random.chance(changes)) {
      random.pick(casts).stir();
    }
    if (scheduler.jobs() < 6 && random.chance(0.2)) {
      startJob();
    }
    scheduler.turn();
  }

  /**
   * One or two jobs get part of the way, the world and other jobs overtake them, and they go on.
   */
  private void episode() {
    scheduler.setFaulty(random.chance(0.3));
    stirTheRest(0.2);
    Scenario scenario = random.pick(casts);
    scenario.stir();
    int slow = random.between(1, 2);
    for (int i = 0; i < slow; i++) {
      startJob();
      scheduler.turnOfNewest(false);
    }
    for (int rounds = random.between(1, 2); rounds > 0 && scheduler.jobs() > 0; rounds--) {
      if (random.chance(0.85)) {
        scenario.stir();
      }
      if (random.chance(slow == 1 ? 0.9 : 0.3)) {
        startJob();
        scheduler.turnOfNewest(true);
      }
      if (random.chance(0.3)) {
        scheduler.turn();
      }
    }
    scheduler.drain();
  }

  private void stirTheRest(double chance) {
    if (random.chance(2 * chance)) {
      random.pick(site.sinks).sink.stir();
    }
    if (random.chance(chance)) {
      scheduler.clock.advance(Duration.ofMinutes(random.between(10, 180)).toMillis());
    }
  }

  private void startJob() {
    if (random.chance(erasures)) {
      operators.startErasure(random.pick(casts));
    } else if (random.chance(people)) {
      operators.startJob(random.pick(casts));
    } else if (random.chance(deliveries)) {
      jobs.startJob();
    } else {
      random.pick(casts).startJob();
    }
  }

  private void settle() {
    scheduler.setFaulty(false);
    scheduler.log("the faults are over");
    scheduler.drain();
    // Before the ledger moves on, since a later change would repair what a sink has missed.
    jobs.settle();
    site.settleErasures();
    casts.forEach(Scenario::settle);
    jobs.settle();
  }
}
