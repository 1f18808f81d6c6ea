package dev.staygone.simulator.races;

import static java.util.Objects.requireNonNull;

import dev.staygone.simulator.Invariant;
import dev.staygone.simulator.SeededRandom;
import dev.staygone.spi.Problem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs jobs one at a time. At every step a job can be preempted, stall or be killed. Only the seed
 * decides which, so a seed always gives the same run.
 */
final class Scheduler implements AutoCloseable {
  private static final int MOST_STEPS = 200_000;
  private static final Duration LONGEST_STEP = Duration.ofMinutes(1);
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "simulated job");
            thread.setDaemon(true);
            return thread;
          });

  final SeededRandom dice;
  final SimClock clock = new SimClock();

  private final List<String> trace = new ArrayList<>();
  private final List<Job> jobs = new ArrayList<>();
  private final Semaphore baton = new Semaphore(0);
  private final boolean crowded;
  private final double switches;
  private final double stalls;
  private final double crashes;
  private @Nullable Job running;
  private @Nullable Throwable failure;
  private boolean faulty;
  private int started;
  private int steps;
  private long turn;

  Scheduler(SeededRandom random) {
    this.dice = random;
    this.crowded = random.chance(0.3);
    this.switches = crowded ? random.pick(List.of(0.1, 0.2, 0.4)) : 0.01;
    this.stalls = random.pick(List.of(0.1, 0.25, 0.4));
    this.crashes = random.rate(0.01);
  }

  private static final class Killed extends Error {
    private static final long serialVersionUID = 1L;
  }

  /**
   * In a crowded run many jobs interleave finely. There, almost any commit makes an earlier fetch
   * result too old, which hides a missing rule. So the other runs have a few jobs, which overtake
   * each other whole.
   */
  boolean isCrowded() {
    return crowded;
  }

  void setFaulty(boolean faulty) {
    this.faulty = faulty;
  }

  /** Whether a fault with this rate strikes now. */
  boolean fault(double rate) {
    return faulty && dice.chance(rate);
  }

  /** Writes a line of the trace, and returns its time, which nothing earlier has. */
  long log(String what) {
    long now = clock.advance(dice.between(1, 200));
    trace.add(clock.elapsed() + " " + (running == null ? "world" : running.name) + ": " + what);
    return now;
  }

  List<String> trace() {
    return trace;
  }

  int jobs() {
    return jobs.size();
  }

  Job running() {
    return requireNonNull(running);
  }

  /** Whether the caller is a job, rather than the simulator itself. */
  boolean inJob() {
    return running != null;
  }

  /** Lets an oracle read the ledger from a job's thread without taking a step. */
  void aside(Runnable work) {
    Job job = running;
    running = null;
    try {
      work.run();
    } finally {
      running = job;
    }
  }

  void start(String name, Consumer<Job> work) {
    String numbered = name + "#" + ++started;
    Job job = new Job(numbered, log("starts " + numbered));

    jobs.add(job);
    THREADS.execute(() -> live(job, work));
  }

  private void live(Job job, Consumer<Job> work) {
    job.baton.acquireUninterruptibly();
    try {
      dieIfKilled(job);
      work.accept(job);
      log("ends");
    } catch (Problem problem) {
      log("fails: " + problem.reason());
    } catch (Killed e) {
      log("is killed");
    } catch (RuntimeException | Error e) {
      failure = failure == null ? e : failure;
    } finally {
      jobs.remove(job);
      baton.release();
    }
  }

  /** A point at which anything else may happen first. */
  void step(String what) {
    step(what, false, switches);
  }

  /** A step across a network, which can take as long as several whole jobs do. */
  void slowStep(String what) {
    step(what, true, crowded ? 0.5 : 0.08);
  }

  /** The same, with its own chance that others go first. */
  void slowStep(String what, double chanceOfWaiting) {
    step(what, true, chanceOfWaiting);
  }

  private void step(String what, boolean slow, double chanceOfWaiting) {
    Job job = running;
    if (job == null) {
      return;
    }
    if (++steps > MOST_STEPS && !job.killed) {
      throw Invariant.STUCK.violated(job.name + " is still at work after " + MOST_STEPS + " steps");
    }
    job.killed |= --job.crashesIn == 0 || fault(slow ? 3 * crashes : crashes);
    dieIfKilled(job);
    if (crowded && fault(slow ? stalls : stalls / 20)) {
      job.stalledUntil = turn + dice.between(1, dice.pick(List.of(15, 50, 150)));
      handOver(job);
    } else if (!job.swift && dice.chance(chanceOfWaiting)) {
      handOver(job);
    }
    log(what);
  }

  void await(BooleanSupplier condition) {
    if (!condition.getAsBoolean()) {
      Job job = running();
      job.ready = condition;
      handOver(job);
      job.ready = () -> true;
    }
  }

  private void handOver(Job job) {
    baton.release();
    job.baton.acquireUninterruptibly();
    dieIfKilled(job);
  }

  /** Every later step throws too, and the flag keeps the engine from tidying its files. */
  private static void dieIfKilled(Job job) {
    if (job.killed) {
      Thread.currentThread().interrupt();
      throw new Killed();
    }
  }

  /** Lets one job run a step, and returns whether any could. */
  boolean turn() {
    turn++;
    List<Job> ready =
        jobs.stream()
            .filter(job -> (!faulty || job.stalledUntil <= turn) && job.ready.getAsBoolean())
            .toList();
    if (ready.isEmpty()) {
      return false;
    }
    give(dice.pick(ready));
    return true;
  }

  /** Runs the first step of the job that was just started. A swift job runs on to its end. */
  void turnOfNewest(boolean swift) {
    Job job = jobs.get(jobs.size() - 1);
    job.swift = swift;
    give(job);
  }

  private void give(Job job) {
    resume(job);
    if (failure instanceof Invariant.Violation violation) {
      throw violation;
    }
    if (failure != null) {
      Invariant.Violation violation = Invariant.EXCEPTION.violated(job.name + " threw " + failure);
      violation.initCause(failure);
      throw violation;
    }
  }

  /** Runs every job to its end. Call it once no job can stall any more. */
  void drain() {
    while (!jobs.isEmpty()) {
      if (!turn()) {
        throw Invariant.STUCK.violated("the jobs wait for each other's locks");
      }
    }
  }

  void finish(String name, Consumer<Job> work) {
    start(name, work);
    turnOfNewest(true);
    drain();
  }

  private void resume(Job job) {
    running = job;
    job.baton.release();
    try {
      if (!baton.tryAcquire(LONGEST_STEP.toMillis(), TimeUnit.MILLISECONDS)) {
        jobs.clear();
        throw Invariant.STUCK.violated(job.name + " never came to its next step");
      }
    } catch (InterruptedException e) {
      jobs.clear();
      throw Problem.interrupted();
    }
    running = null;
  }

  /** Frees the threads of a run that failed. */
  @Override
  public void close() {
    for (Job job : List.copyOf(jobs)) {
      job.killed = true;
      resume(job);
    }
  }
}
