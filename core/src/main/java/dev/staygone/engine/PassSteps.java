package dev.staygone.engine;

import dev.staygone.feed.tables.FeedLog;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.reconcile.BucketSchedule;
import dev.staygone.reconcile.SharedPass;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.Advice;
import dev.staygone.sync.PullRun;
import dev.staygone.sync.PullSettings;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One source's passes as steps for an outside scheduler. Any worker may run any of them. */
public final class PassSteps {
  /** A pass can become due early, so the scheduler checks at least this often. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

  private static final Duration SHORTEST_WAIT = Duration.ofMillis(250);

  private final Engine engine;
  private final RegisteredSource.Pulled source;
  private final RunLog log;

  public PassSteps(Engine engine, RegisteredSource.Pulled source, Service.Log log) {
    this.engine = engine;
    this.source = source;
    this.log = new RunLog(engine, source, log);
  }

  /** The pass to run now or, if it is null, how long to wait before checking again. */
  public record Next(SharedPass.@Nullable Begun pass, long waitMillis) {}

  public Next begin() {
    PullRun run = source.run(engine.workspace());
    Duration pause = BucketSchedule.retryDelay(source.pull().cadence());
    if (run.started().isBefore(source.ledger().read(ReadTransaction::state).addedAt().plus(pause))
        && awaitsFirstRead()) {
      return waiting(Duration.ofSeconds(1));
    }
    SharedPass pass = new SharedPass(run);
    AtomicReference<SharedPass.@Nullable Begun> begun = new AtomicReference<>();
    boolean asked = run.attempt(() -> begun.set(pass.begin().orElse(null)));
    logProblems("begin", run);
    Duration untilDue =
        Duration.between(
            engine.ledger().now(), pass.schedule().nextDue(BucketSchedule.Retry.AFTER_A_WHILE));
    if (!asked) {
      return waiting(pause);
    }
    // If a pass is due and did not begin here, a command is already running it.
    return begun.get() != null
        ? new Next(begun.get(), 0)
        : waiting(
            Collections.min(
                List.of(untilDue.isNegative() ? pause : untilDue, pause, LONGEST_WAIT)));
  }

  /**
   * Whether the feed or the change list has yet to be read. A pass before the feed's first position
   * would have to be repeated, and one before the first sync would fetch every record twice.
   */
  private boolean awaitsFirstRead() {
    PullSettings pull = source.pull();
    return source
        .ledger()
        .read(
            tx -> {
              FeedLog.Entry feed = FeedLog.in(tx).read();
              return (pull.feedSettings() != null && feed.position() == null && !feed.refused())
                  || (pull.source().changeList().isPresent() && tx.state().cursor() == null);
            });
  }

  public SharedPass.Listed list(SharedPass.Begun pass, int bucket) {
    PullRun run = source.run(engine.workspace());
    SharedPass.Listed listed = new SharedPass(run).list(pass, bucket);
    logProblems("bucket " + bucket, run);
    return listed;
  }

  public void finish(SharedPass.Begun pass, SharedPass.Listed listed) {
    log.report(
        "pass",
        new SourceRun(source, engine.workspace(), () -> {})
            .pass(run -> new SharedPass(run).finish(pass, listed)));
  }

  private void logProblems(String job, PullRun run) {
    log.report(job, run.problems().stream().map(Advice::of).toList());
  }

  private static Next waiting(Duration time) {
    return new Next(null, Math.max(SHORTEST_WAIT.toMillis(), time.toMillis()));
  }
}
