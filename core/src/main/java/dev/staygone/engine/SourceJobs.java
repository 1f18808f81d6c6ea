package dev.staygone.engine;

import static java.util.Objects.requireNonNull;

import dev.staygone.deliver.Delivery;
import dev.staygone.ledger.Tables;
import dev.staygone.mirror.Mirror;
import dev.staygone.reconcile.Cycle;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Names;
import dev.staygone.sync.Counts;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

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
  private final Service.Log log;
  private final Map<String, List<Advice>> told = new ConcurrentHashMap<>();
  private Instant nextChanges = Instant.EPOCH;
  private Instant nextPass = Instant.EPOCH;
  private Instant nextRotation = Instant.EPOCH;
  private Instant nextTrash = Instant.EPOCH;
  private Duration lastPassTook = Duration.ZERO;
  private Cycle.Retry retry = Cycle.Retry.AT_ONCE;
  private volatile boolean hasReadChanges;

  SourceJobs(Engine engine, Mirror mirror, Runnable deliver, Service.Log log) {
    this.engine = engine;
    this.mirror = mirror;
    this.deliver = deliver;
    this.log = log;
  }

  void readChanges() {
    if (!now().isBefore(nextChanges)) {
      nextChanges =
          now()
              .plus(
                  mirror instanceof Mirror.Pulled pulled
                      ? pulled.syncEvery()
                      : Collections.min(List.of(PURGE_EVERY, mirror.window().responseTime())));
      try {
        tell("sync", begin(mirror).readChanges().finish());
      } finally {
        hasReadChanges = true;
      }
    }
  }

  void reconcile() {
    Mirror.Pulled pulled = (Mirror.Pulled) mirror;
    Instant began = now();
    // The first read of changes fetches everything, which a pass beside it would fetch again.
    if (began.isBefore(nextPass)
        || (!hasReadChanges && mirror.ledger().read(Tables::state).cursor() == null)) {
      return;
    }
    Duration cadence = pulled.pull().cadence();
    if (pulled.pull().everySync()) {
      cadence =
          Collections.min(
              List.of(
                  cadence,
                  Collections.max(List.of(pulled.syncEvery(), lastPassTook.multipliedBy(DUTY)))));
    }
    SourceRun run =
        begin(
                new Mirror.Pulled(
                    pulled.type(),
                    pulled.ledger(),
                    pulled.window(),
                    pulled.pull().withCadence(cadence),
                    pulled.syncEvery()))
            .reconcileWhatIsDue(retry);
    retry = Cycle.Retry.AFTER_A_WHILE;
    if (run.didPass()) {
      lastPassTook = Duration.between(began, now());
    } else if (run.succeeded()) {
      return;
    } else {
      // It failed before any bucket could record the attempt.
      nextPass = now().plus(Cycle.pause(cadence));
    }
    tell("pass", run);
  }

  void readTrash() {
    Instant began = now();
    if (!began.isBefore(nextTrash)) {
      SourceRun run = begin(mirror).readTrash();
      Duration rest = Duration.between(began, now()).multipliedBy(DUTY);
      nextTrash = began.plus(Collections.max(List.of(((Mirror.Pulled) mirror).syncEvery(), rest)));
      tell("trash", run);
    }
  }

  void rotate() {
    if (hasReadChanges && !now().isBefore(nextRotation)) {
      SourceRun run = begin(mirror).rotate();
      if (!run.succeeded()) {
        nextRotation =
            now().plus(Cycle.pause(requireNonNull(((Mirror.Pulled) mirror).pull().probeEvery())));
      }
      tell("rotation", run);
    }
  }

  private SourceRun begin(Mirror as) {
    return new SourceRun(as, engine.workspace(), deliver);
  }

  /** Logs what changed, and each problem once for as long as it lasts. */
  private void tell(String job, SourceRun run) {
    RunReport.Source report = run.report(engine.delivery(), Delivery.Report.NOTHING);
    Counts counts = report.counts();
    if (counts.applied() + counts.deleted() + counts.held() + counts.rejected() + report.purged()
        > 0) {
      deliver.run();
      log.info(
          "%s: %s %s: %s"
              .formatted(mirror.name(), job, Names.of(report.status()), counts.inWords()));
    }
    report.problems().stream()
        .filter(problem -> told.values().stream().noneMatch(known -> known.contains(problem)))
        .forEach(problem -> log.warn(problem.cause() + " " + problem.nextStep()));
    told.put(job, report.problems());
  }

  private Instant now() {
    return engine.ledger().now();
  }
}
