package dev.staygone.app;

import dev.staygone.app.config.Config;
import dev.staygone.app.erasure.Snapshots;
import dev.staygone.audit.AuditSchedule;
import dev.staygone.deliver.RegisteredSink;
import dev.staygone.engine.Engine;
import dev.staygone.engine.JobGroup;
import dev.staygone.engine.Service;
import dev.staygone.erase.ErasureJob;
import dev.staygone.erase.PurgeScrub;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Problem;
import dev.staygone.spi.internal.Cooldown;
import dev.staygone.storage.LocalFiles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Gives an installation's unattended jobs to one service, or shares them out among workers. */
public final class Services {
  private static final Duration LOOK_FOR_PURGES_EVERY = Duration.ofSeconds(10);

  private final Installation installation;
  private final Config config;
  private final Engine engine;
  private final Service.Log log;

  public Services(Installation installation, Service.Log log) {
    this.installation = installation;
    this.config = installation.config();
    this.engine = installation.engine();
    this.log = log;
  }

  /**
   * What this process runs itself, not yet started. Where there are workers, it only keeps watch.
   */
  public Service local() {
    if (config.fleet() != null) {
      return keepingWatch();
    }
    Service service = new Service(engine, config.alerting().heartbeat(), log);
    engine.delivery().sinks().forEach(to -> addAudit(service, to));
    addErasure(service);
    addAuditAfterLostLocks(service);
    return service;
  }

  /** What workers share out among themselves, beside the passes. */
  public List<JobGroup> duties() {
    List<JobGroup> duties = new ArrayList<>();
    engine
        .sources()
        .withDeparted()
        .forEach(registeredSource -> duties.add(JobGroup.reading(registeredSource)));
    for (RegisteredSink to : engine.delivery().sinks()) {
      duties.add(
          new JobGroup(
              "sink " + to.name(),
              service -> {
                service.deliverTo(to);
                addAudit(service, to);
              }));
    }
    duties.add(new JobGroup("erasure", this::addErasure));
    return duties;
  }

  /**
   * Every process runs the clock and the pagers itself, so that an outage of Temporal pages too.
   */
  private Service keepingWatch() {
    refuseLocalCopies();
    Service service = new Service(engine, log);
    service.watch(config.alerting().heartbeat());
    addAuditAfterLostLocks(service);
    return service;
  }

  private void addAuditAfterLostLocks(Service service) {
    AtomicLong answered = new AtomicLong();
    service.addJob(
        "the check for lost locks",
        () -> {
          long losses = engine.ledger().locks().losses();
          if (losses > answered.get()) {
            // A write that was under way may have landed late, in a sink that has no fence.
            audits().demandAll();
            answered.set(losses);
            log.warn("This process lost its locks for a while, so the sinks are audited.");
          }
        });
  }

  /** An erasure on another machine would never learn of these. */
  private void refuseLocalCopies() {
    if (!new Snapshots(engine).list().snapshots().isEmpty()) {
      throw Problem.badInput(
          "This data folder has snapshots, which an erasure by another worker could not reach.",
          "See them with 'staygone snapshot list', and remove each with: staygone snapshot drop NAME");
    }
    for (SourceLedger source : engine.ledger().sources()) {
      LocalFiles.remove(engine.workspace().listingFile(source.id()));
    }
  }

  private void addAudit(Service service, RegisteredSink to) {
    AuditSchedule audits = audits();
    service.addJob("audit of " + to.name(), () -> audits.repairDue(to));
  }

  private AuditSchedule audits() {
    return installation.auditSchedule(
        finding -> log.warn(finding.cause() + " " + finding.nextStep()));
  }

  private void addErasure(Service service) {
    Cooldown rest = new Cooldown();
    service.addJob(
        "the rewrite after a purge",
        () -> {
          if (rest.isOver(engine.ledger().now())) {
            rest.start(engine.ledger().now(), LOOK_FOR_PURGES_EVERY);
            new PurgeScrub(engine)
                .runIfDue(problem -> log.warn(problem.cause() + " " + problem.nextStep()));
          }
        });
    service.addJob(
        "erasure",
        new ErasureJob(
            installation.erasure().with(service.engine()).requests(),
            engine.ledger(),
            config.erasure().window()));
  }
}
