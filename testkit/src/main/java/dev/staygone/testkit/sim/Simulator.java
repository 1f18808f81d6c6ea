package dev.staygone.testkit.sim;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Plays out the run that a seed stands for: a stormy phase, and then a calm one. */
public final class Simulator {
  private static final int CROWDED_TURNS = 700;
  private static final int EPISODES = 25;
  private static final int LINES_SHOWN = 40;

  private final Installation site;
  private final Scheduler scheduler;
  private final Dice dice;
  private final List<Cast> casts = new ArrayList<>();
  private final Operators operators;
  private final Downstream downstream;
  private final double people;
  private final double deliveries;
  private final double erasures;

  private Simulator(Installation site) {
    this.site = site;
    this.scheduler = site.scheduler;
    this.dice = scheduler.dice;
    this.operators = new Operators(site);
    this.downstream = new Downstream(site);
    this.people = dice.pick(List.of(0.05, 0.15, 0.35));
    // An erased record takes part in no other race, so most seeds erase none.
    this.erasures = dice.chance(0.25) ? 0.1 : 0;
    this.deliveries =
        erasures > 0 ? 0.4 : dice.pick(List.of(0.03, 0.08, scheduler.isCrowded() ? 0.4 : 0.15));
    int roll = dice.between(0, 99);
    if (roll < 90) {
      casts.add(PulledCast.random(site));
    }
    if (roll >= 85) {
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
    scheduler.setFaulty(true);
    if (scheduler.isCrowded()) {
      double changes = dice.pick(List.of(0.04, 0.08, 0.15));
      IntStream.range(0, CROWDED_TURNS).forEach(turn -> crowdedTurn(changes));
    } else {
      IntStream.range(0, EPISODES).forEach(turn -> episode());
    }
  }

  private void crowdedTurn(double changes) {
    stirTheRest(0.02);
    if (dice.chance(changes)) {
      dice.pick(casts).stir();
    }
    if (scheduler.jobs() < 6 && dice.chance(0.2)) {
      startJob();
    }
    scheduler.turn();
  }

  /**
   * One or two jobs get part of the way, the world and other jobs overtake them, and they go on.
   */
  private void episode() {
    scheduler.setFaulty(dice.chance(0.3));
    stirTheRest(0.2);
    Cast cast = dice.pick(casts);
    cast.stir();
    int slow = dice.between(1, 2);
    for (int i = 0; i < slow; i++) {
      startJob();
      scheduler.turnOfNewest(false);
    }
    for (int rounds = dice.between(1, 2); rounds > 0 && scheduler.jobs() > 0; rounds--) {
      if (dice.chance(0.85)) {
        cast.stir();
      }
      if (dice.chance(slow == 1 ? 0.9 : 0.3)) {
        startJob();
        scheduler.turnOfNewest(true);
      }
      if (dice.chance(0.3)) {
        scheduler.turn();
      }
    }
    scheduler.drain();
  }

  private void stirTheRest(double chance) {
    if (dice.chance(2 * chance)) {
      dice.pick(site.sinks).sink.stir();
    }
    if (dice.chance(chance)) {
      scheduler.clock.advance(Duration.ofMinutes(dice.between(10, 180)).toMillis());
    }
  }

  private void startJob() {
    if (dice.chance(erasures)) {
      operators.startErasure(dice.pick(casts));
    } else if (dice.chance(people)) {
      operators.startJob(dice.pick(casts));
    } else if (dice.chance(deliveries)) {
      downstream.startJob();
    } else {
      dice.pick(casts).startJob();
    }
  }

  private void settle() {
    scheduler.setFaulty(false);
    scheduler.log("the faults are over");
    scheduler.drain();
    // Before the ledger moves on, since a later change would repair what a sink has missed.
    downstream.settle();
    site.settleErasures();
    casts.forEach(Cast::settle);
    downstream.settle();
  }
}
