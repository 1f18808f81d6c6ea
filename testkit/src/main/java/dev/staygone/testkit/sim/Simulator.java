package dev.staygone.testkit.sim;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Plays out the run that a seed stands for: a stormy phase, and then a calm one. */
public final class Simulator {
  private static final int TURNS = 700;
  private static final int MOST_JOBS = 6;
  private static final int LINES_SHOWN = 40;

  private final Installation site;
  private final Scheduler scheduler;
  private final Dice dice;
  private final List<Cast> casts = new ArrayList<>();
  private final Operators operators;
  private final Downstream downstream;

  private Simulator(Installation site) {
    this.site = site;
    this.scheduler = site.scheduler;
    this.dice = scheduler.dice;
    this.operators = new Operators(site);
    this.downstream = new Downstream(site);
    int roll = dice.between(0, 99);
    if (roll < 88) {
      casts.add(PulledCast.random(site));
    }
    if (roll >= 80) {
      casts.add(new PushedCast(site));
    }
  }

  /**
   * Runs one seed. The same code and seed always give the same trace.
   *
   * @param trace receives every step, also where the run fails
   * @throws AssertionError naming the seed, the violated check and the last steps
   */
  public static void run(long seed, Consumer<String> trace) {
    Scheduler scheduler = new Scheduler(new Dice(seed));
    try (Installation site = new Installation(scheduler)) {
      try {
        Simulator simulator = new Simulator(site);
        simulator.storm();
        simulator.settle();
      } catch (Check.Violation | RuntimeException e) {
        List<String> steps = scheduler.trace();
        throw new AssertionError(
            "Seed %d failed. %s\nReplay it with -Dseeds=%1$d -Dtrace. Its last steps:\n%s"
                .formatted(
                    seed,
                    e instanceof Check.Violation ? e.getMessage() : e,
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
    double changes = dice.pick(List.of(0.04, 0.08, 0.15));
    double people = dice.pick(List.of(0.05, 0.15, 0.35));
    double deliveries = dice.pick(List.of(0.05, 0.1, 0.4));
    scheduler.setFaulty(true);
    for (int turn = 0; turn < TURNS; turn++) {
      Cast cast = dice.pick(casts);
      if (dice.chance(changes)) {
        cast.stir();
      }
      if (dice.chance(0.04)) {
        dice.pick(site.sinks).sink.stir();
      }
      if (dice.chance(0.015)) {
        scheduler.clock.advance(Duration.ofMinutes(dice.between(10, 180)).toMillis());
      }
      if (scheduler.jobs() < MOST_JOBS && dice.chance(0.2)) {
        if (dice.chance(people)) {
          operators.startJob(cast);
        } else if (dice.chance(deliveries)) {
          downstream.startJob();
        } else {
          cast.startJob();
        }
      }
      scheduler.turn();
    }
  }

  private void settle() {
    scheduler.setFaulty(false);
    scheduler.log("the faults are over");
    scheduler.drain();
    // Before the ledger moves on, since a later change would repair what a sink has missed.
    downstream.settle();
    casts.forEach(Cast::settle);
    downstream.settle();
  }
}
