package dev.staygone.temporal;

import dev.staygone.engine.Engine;
import dev.staygone.engine.JobGroup;
import dev.staygone.engine.PassSteps;
import dev.staygone.engine.Service;
import dev.staygone.reconcile.SharedPass;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.Problem;
import dev.staygone.work.BackgroundTask;
import io.temporal.activity.Activity;
import io.temporal.activity.ActivityExecutionContext;
import io.temporal.client.ActivityCompletionFailureException;
import io.temporal.failure.ApplicationFailure;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Hands each activity to core, and sends its heartbeats. */
final class CoreSteps implements Steps {
  private static final Duration BEAT = Duration.ofMillis(500);

  private final Engine engine;
  private final List<JobGroup> jobGroups;
  private final Map<String, PassSteps> passes = new LinkedHashMap<>();
  private final Duration lease;
  private final Service.Log log;
  private final Map<String, String> failures = new ConcurrentHashMap<>();
  private volatile boolean stopping;

  CoreSteps(Engine engine, List<JobGroup> jobGroups, Duration lease, Service.Log log) {
    this.lease = lease;
    this.engine = engine;
    this.jobGroups = jobGroups;
    this.log = log;
    for (RegisteredSource registered : engine.sources().all()) {
      if (registered instanceof RegisteredSource.Pulled pulled) {
        passes.put(registered.name(), new PassSteps(engine, pulled, log));
      }
    }
  }

  Set<String> pulledSources() {
    return passes.keySet();
  }

  /**
   * Makes each running step fail, so that another worker takes it without waiting for the lease to
   * end.
   */
  void stop() {
    stopping = true;
  }

  @Override
  public boolean work(Assignment assigned) {
    String name = assigned.name();
    JobGroup group =
        jobGroups.stream().filter(one -> one.name().equals(name)).findFirst().orElse(null);
    if (group == null || assigned.leaseMillis() != lease.toMillis()) {
      return false;
    }
    return withHeartbeats(
        name,
        () -> {
          try (Service service = new Service(engine, log)) {
            group.addJobs().accept(service);
            service.start();
            log.info("Took on " + name + ".");
            Thread.sleep(group.term().toMillis());
            while (!service.isIdle()) {
              Thread.sleep(BEAT.toMillis());
            }
            return true;
          } catch (InterruptedException e) {
            throw Problem.interrupted();
          }
        });
  }

  @Override
  public PassSteps.@Nullable Next beginPass(Assignment source) {
    return passes.containsKey(source.name()) && source.leaseMillis() == lease.toMillis()
        ? onPass(source.name(), PassSteps::begin)
        : null;
  }

  @Override
  public SharedPass.Listed listBuckets(String source, SharedPass.Begun pass) {
    return onPass(
        source,
        steps ->
            pass.buckets().stream()
                .map(bucket -> steps.list(pass, bucket))
                .reduce(SharedPass.Listed.NOTHING, SharedPass.Listed::plus));
  }

  @Override
  public void finishPass(String source, SharedPass.Begun pass, SharedPass.Listed listed) {
    boolean unused =
        onPass(
            source,
            steps -> {
              steps.finish(pass, listed);
              return true;
            });
  }

  private <T> T onPass(String source, Function<PassSteps, T> step) {
    PassSteps steps = passes.get(source);
    if (steps == null) {
      throw failure("This worker's config has no such source.");
    }
    return withHeartbeats("reconciliation of " + source, () -> step.apply(steps));
  }

  /**
   * Runs a step and sends heartbeats. A heartbeat throws once Temporal has reassigned the step,
   * which stops it here.
   */
  private <T> T withHeartbeats(String job, Supplier<T> step) {
    // A poll that was already open can still deliver a step after shutdown began.
    giveUpIfStopping();
    ActivityExecutionContext context = Activity.getExecutionContext();
    try (BackgroundTask<T> running = BackgroundTask.onItsOwnThread(step)) {
      while (!running.await(BEAT)) {
        giveUpIfStopping();
        beat(context);
      }
      return resultOf(job, running);
    }
  }

  private void giveUpIfStopping() {
    if (stopping) {
      throw failure("The worker is stopping.");
    }
  }

  /** Work goes on while Temporal cannot be reached, since the ledger's locks keep it safe. */
  private static void beat(ActivityExecutionContext context) {
    try {
      context.heartbeat(null);
    } catch (ActivityCompletionFailureException unreachable) {
      // Membership's own check logs the outage.
    }
  }

  /** A failure's message could name a record, so it goes to the log and not to Temporal. */
  private <T> T resultOf(String job, BackgroundTask<T> ended) {
    try {
      T result = ended.get();
      failures.remove(job);
      return result;
    } catch (RuntimeException | OutOfMemoryError e) {
      Problem problem = Problem.of(e);
      String line = job + ": " + problem.reason() + " " + problem.nextStep();
      if (!line.equals(failures.put(job, line))) {
        log.warn(line);
      }
      throw failure("The step failed. The worker's log says why.");
    }
  }

  private static ApplicationFailure failure(String message) {
    return ApplicationFailure.newFailure(message, "staygone");
  }
}
