package dev.staygone.engine;

import static java.util.Objects.requireNonNull;

import dev.staygone.ledger.SettingsChange;
import dev.staygone.ledger.Tables;
import dev.staygone.mirror.Mirror;
import dev.staygone.reconcile.Cycle;
import dev.staygone.spi.Timer;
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
  private final Mirror mirror;
  private final Runnable deliver;
  private final RunLog log;
  private final Timer changes = new Timer();
  private final Timer passes = new Timer();
  private final Timer rotation = new Timer();
  private final Timer trash = new Timer();
  private volatile boolean followsSettings;
  private Duration lastPassTook = Duration.ZERO;
  private Cycle.Retry retry = Cycle.Retry.AT_ONCE;
  private volatile boolean hasReadChanges;

  SourceJobs(Engine engine, Mirror mirror, Runnable deliver, Service.Log log) {
    this.engine = engine;
    this.mirror = mirror;
    this.deliver = deliver;
    this.log = new RunLog(engine, mirror, log);
  }

  void readChanges() {
    if (!followsSettings) {
      // Only at its start, so that a service with an older config does not undo a newer one.
      SettingsChange.follow(mirror.ledger());
      followsSettings = true;
    }
    if (changes.isOver(now())) {
      changes.start(
          now(),
          mirror instanceof Mirror.Pulled pulled
              ? pulled.syncEvery()
              : Collections.min(List.of(PURGE_EVERY, mirror.window().responseTime())));
      try {
        tell("sync", begin().readChanges().finish());
      } finally {
        hasReadChanges = true;
      }
    }
  }

  void reconcile() {
    Mirror.Pulled pulled = (Mirror.Pulled) mirror;
    Instant began = now();
    // The first read of changes fetches everything, which a pass beside it would fetch again.
    if (!followsSettings
        || !passes.isOver(began)
        || (!hasReadChanges && mirror.ledger().read(Tables::state).cursor() == null)) {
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
      run.hurried(cadence);
    }
    run.reconcileWhatIsDue(retry);
    retry = Cycle.Retry.AFTER_A_WHILE;
    if (run.didPass()) {
      lastPassTook = Duration.between(began, now());
    } else if (run.succeeded()) {
      return;
    } else {
      // It failed before any bucket could record the attempt.
      passes.start(now(), Cycle.pause(cadence));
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
                  ((Mirror.Pulled) mirror).pull().cadence()));
      trash.start(began, Collections.max(List.of(((Mirror.Pulled) mirror).syncEvery(), rest)));
      tell("trash", run);
    }
  }

  void rotate() {
    if (hasReadChanges && rotation.isOver(now())) {
      SourceRun run = begin().rotate();
      if (!run.succeeded()) {
        rotation.start(
            now(), Cycle.pause(requireNonNull(((Mirror.Pulled) mirror).pull().probeEvery())));
      }
      tell("rotation", run);
    }
  }

  private SourceRun begin() {
    return new SourceRun(mirror, engine.workspace(), deliver);
  }

  private void tell(String job, SourceRun run) {
    if (log.tell(job, run)) {
      deliver.run();
    }
  }

  private Instant now() {
    return engine.ledger().now();
  }
}
