package dev.staygone.testkit.sim;

import static java.util.Objects.requireNonNull;

import dev.staygone.audit.AuditSchedule;
import dev.staygone.deliver.Delivery;
import dev.staygone.deliver.Destination;
import dev.staygone.engine.Engine;
import dev.staygone.engine.FollowUp;
import dev.staygone.erase.Erasures;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.Policy;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.Tables;
import dev.staygone.mirror.Mirror;
import dev.staygone.mirror.Mirrors;
import dev.staygone.mirror.Window;
import dev.staygone.spi.Content;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Processor;
import dev.staygone.spi.Progress;
import dev.staygone.sync.Workspace;
import dev.staygone.window.Paging;
import dev.staygone.window.Watch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The real engine, wired to the simulated world, with an oracle on each sink. */
final class Installation implements AutoCloseable {
  static final Window WINDOW = Window.of(Duration.ofHours(24));

  final Scheduler scheduler;
  final Ledger ledger;
  final Observed observed;
  final List<SinkOracle> sinks;
  final Workspace workspace;
  final Delivery delivery;

  private final ErasureOracle erasures;

  /** Keeps every job that parses a document waiting there. */
  boolean parserHeld;

  private final Scratch dataDir = new Scratch();
  private final List<Mirror> mirrors = new ArrayList<>();
  private final List<Observer> observers = new ArrayList<>();

  /** Judges one source's tables after a commit, which may be the one that acted on the intent. */
  interface Observer {
    void committed(Intent intent, boolean acted, SourceLedger source, Tables tables);
  }

  Installation(Scheduler scheduler) {
    this.scheduler = scheduler;
    SimDatabase database = new SimDatabase(scheduler);
    ledger = database.open(dataDir.path());
    observed = new Observed(scheduler);
    sinks =
        Stream.of("fenced", "plain")
            .limit(scheduler.dice.between(1, 2))
            .map(
                name ->
                    new SinkOracle(new SimSink(scheduler, name, name.equals("fenced")), observed))
            .toList();
    // With a width of 1 the engine starts no threads, which the scheduler could not order.
    workspace = new Workspace(dataDir.path(), 1, Progress.NONE);
    delivery =
        new Delivery(
            ledger,
            sinks.stream()
                .map(oracle -> Destination.register(ledger, oracle.sink.name, oracle.sink))
                .toList(),
            this::process,
            workspace);
    erasures = new ErasureOracle(database, dataDir.path(), sinks);
    database.afterCommit(this::observe);
  }

  private Processor.Result process(Content content) {
    if (content instanceof Content.Document) {
      scheduler.slowStep("parses a document", 0.5);
      scheduler.await(() -> !parserHeld);
    }
    return Page.process(content);
  }

  /** Pictures are purged within a run, and some seeds' sources pause easily. */
  Policy policy() {
    Policy.Stop stop =
        scheduler.dice.chance(0.3)
            ? Policy.DEFAULT.stop()
            : new Policy.Stop(1000, Duration.ofHours(24), 1000, 0);
    return new Policy(Duration.ofHours(6), null, false, stop);
  }

  void add(Mirror mirror, Observer observer) {
    mirrors.add(mirror);
    observers.add(observer);
  }

  private void observe() {
    Job job = scheduler.running();
    boolean acted = job.commit();
    scheduler.aside(
        () -> {
          if (job.intent() instanceof Intent.Erase erase) {
            SourceLedger source = new Mirrors(mirrors).named(erase.source()).ledger();
            Hash key = source.keyOf(erase.id());
            // A note of the time may commit before the request does.
            if (!ledger.read(shared -> shared.erasures().naming(source.id(), key)).isEmpty()) {
              observed.erase(key, erase.id());
              erasures.requested(source, erase.id());
            }
          }
          erasures.check();
          for (int i = 0; i < mirrors.size(); i++) {
            SourceLedger source = mirrors.get(i).ledger();
            Observer observer = observers.get(i);
            source.read(
                tables -> {
                  observer.committed(job.intent(), acted, source, tables);
                  return true;
                });
          }
        });
  }

  /** With the faults over, every erasure must come to its end. */
  void settleErasures() {
    scheduler.finish("sweep", job -> erasures().resume());
    if (!erasures().pending().isEmpty()) {
      throw Check.STUCK.violated("an erasure is still pending");
    }
    erasures.check();
  }

  Erasures erasures() {
    return new Erasures(engine(), new Erasures.Setup(List.of(), Map.of(), request -> {}, null));
  }

  /** An engine as a command has it, which delivers and pages after each operation. */
  Engine command() {
    Mirrors all = new Mirrors(mirrors);
    Paging paging =
        new Paging(ledger, Map.of("pager", page -> scheduler.step("pages")), Duration.ofHours(1));
    FollowUp direct =
        FollowUp.direct(
            delivery,
            new AuditSchedule(all, delivery, workspace, WINDOW.limit(), advice -> {}),
            new Watch(ledger, all, delivery),
            paging,
            advice -> {});
    return new Engine(
        ledger,
        all,
        delivery,
        paging,
        workspace,
        followUp(
            () -> deliver(direct::afterDeletions),
            () -> deliver(direct::afterChanges),
            direct::page));
  }

  /** Mostly an engine that leaves delivery to other jobs, as the service's does. */
  Engine engine() {
    return scheduler.dice.chance(0.1) ? command() : command().with(FollowUp.NONE);
  }

  Delivery.Report deliver(Supplier<Delivery.Report> round) {
    long began = scheduler.log("begins to deliver");
    Delivery.Report report = round.get();
    for (SinkOracle oracle : sinks) {
      if (requireNonNull(report.sinks().get(oracle.sink.name)).problem() == null) {
        oracle.delivered(began);
      }
    }
    return report;
  }

  private static FollowUp followUp(
      Supplier<Delivery.Report> afterDeletions,
      Supplier<Delivery.Report> afterChanges,
      Runnable page) {
    return new FollowUp() {
      @Override
      public Delivery.Report afterDeletions() {
        return afterDeletions.get();
      }

      @Override
      public Delivery.Report afterChanges() {
        return afterChanges.get();
      }

      @Override
      public void page() {
        page.run();
      }
    };
  }

  @Override
  public void close() {
    try (dataDir;
        ledger) {
      scheduler.close();
    }
  }
}
