package dev.staygone.engine;

import static java.util.Objects.requireNonNull;

import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SettingsChange;
import dev.staygone.reconcile.BucketSchedule;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.internal.Cooldown;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * What the service does for one source, and when. What is due is read from the ledger, so commands
 * can run beside it.
 */
final class SourceJobs {
  /**
   * A source that is listed in full on every sync is kept busy for at most this share of the time.
   */
  private static final int DUTY = 10;

  private static final Duration PURGE_EVERY = Duration.ofMinutes(1);

  private final Engine engine;
  private final RegisteredSource source;
  private final Runnable deliver;
  private final RunLog log;
  private final Cooldown changes = new Cooldown();
  private final Cooldown passes = new Cooldown();
  private final Cooldown rotation = new Cooldown();
  private final Cooldown trash = new Cooldown();
  private volatile boolean followsSettings;
  private Duration lastPassTook = Duration.ZERO;
  private BucketSchedule.Retry retry = BucketSchedule.Retry.AT_ONCE;
  private volatile boolean hasReadChanges;

  SourceJobs(Engine engine, RegisteredSource source, Runnable deliver, Service.Log log) {
    this.engine = engine;
    this.source = source;
    this.deliver = deliver;
    this.log = new RunLog(engine, source, log);
  }

  void readChanges() {
    if (!followsSettings) {
      // Only at its start, so that a service with an older config does not undo a newer one.
      SettingsChange.follow(source.ledger());
      followsSettings = true;
    }
    if (changes.isOver(now())) {
      changes.start(
          now(),
          source instanceof RegisteredSource.Pulled pulled
              ? pulled.syncEvery()
              : Collections.min(List.of(PURGE_EVERY, source.window().responseTime())));
      try {
        tell("sync", begin().readChanges().finish());
      } finally {
        hasReadChanges = true;
      }
    }
  }

  void reconcile() {
    RegisteredSource.Pulled pulled = (RegisteredSource.Pulled) source;
    Instant began = now();
    // The first read of changes fetches everything, which a pass beside it would fetch again.
    if (!followsSettings
        || !passes.isOver(began)
        || (!hasReadChanges && source.ledger().read(ReadTransaction::state).cursor() == null)) {
      return;
    }
    Duration cadence = pulled.pull().cadence();
    SourceRun run = begin();
    if (pulled.pull().everySync()) {
      cadence =
          Collections.min(
              List.of(
                  cadence,
                  Collections.max(List.of(pulled.syncEvery(), lastPassTook.multipliedBy(DUTY)))));
      run.withCadence(cadence);
    }
    run.reconcileWhatIsDue(retry);
    retry = BucketSchedule.Retry.AFTER_A_WHILE;
    if (run.didPass()) {
      lastPassTook = Duration.between(began, now());
    } else if (run.succeeded()) {
      return;
    } else {
      // It failed before any bucket could record the attempt.
      passes.start(now(), BucketSchedule.retryDelay(cadence));
    }
    tell("pass", run);
  }

  void readTrash() {
    Instant began = now();
    if (trash.isOver(began)) {
      SourceRun run = begin().readTrash();
      // Bounded, since a clock that jumps ahead during the read makes it seem endless.
      Duration rest =
          Collections.min(
              List.of(
                  Duration.between(began, now()).multipliedBy(DUTY),
                  ((RegisteredSource.Pulled) source).pull().cadence()));
      trash.start(
          began, Collections.max(List.of(((RegisteredSource.Pulled) source).syncEvery(), rest)));
      tell("trash", run);
    }
  }

  void rotate() {
    if (hasReadChanges && rotation.isOver(now())) {
      SourceRun run = begin().rotate();
      if (!run.succeeded()) {
        rotation.start(
            now(),
            BucketSchedule.retryDelay(
                requireNonNull(((RegisteredSource.Pulled) source).pull().probeEvery())));
      }
      tell("rotation", run);
    }
  }

  private SourceRun begin() {
    return new SourceRun(source, engine.workspace(), deliver);
  }

  private void tell(String job, SourceRun run) {
    if (log.report(job, run)) {
      deliver.run();
    }
  }

  private Instant now() {
    return engine.ledger().now();
  }
}
