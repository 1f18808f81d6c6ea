package dev.staygone.testkit.sim.operations;

import static java.util.Objects.requireNonNull;

import dev.staygone.audit.AuditSchedule;
import dev.staygone.audit.Audits;
import dev.staygone.audit.Foreign;
import dev.staygone.audit.ForeignBinding;
import dev.staygone.deliver.Delivery;
import dev.staygone.deliver.Destination;
import dev.staygone.engine.Duty;
import dev.staygone.engine.Engine;
import dev.staygone.engine.FollowUp;
import dev.staygone.engine.PassSteps;
import dev.staygone.engine.Service;
import dev.staygone.erase.ErasureJob;
import dev.staygone.erase.Erasures;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.Policy;
import dev.staygone.mirror.Mirror;
import dev.staygone.mirror.Mirrors;
import dev.staygone.mirror.SourceConfig;
import dev.staygone.mirror.Window;
import dev.staygone.reconcile.SharedPass;
import dev.staygone.spi.Content;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Processor;
import dev.staygone.spi.Progress;
import dev.staygone.spi.Sink;
import dev.staygone.spi.Source;
import dev.staygone.sync.Pull;
import dev.staygone.sync.Workspace;
import dev.staygone.testkit.sim.Check;
import dev.staygone.window.Paging;
import dev.staygone.window.Watch;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One process of the real product, wired as the application wires it for the world's config. */
final class Product implements AutoCloseable {
  static final Window WINDOW = Window.of(Duration.ofHours(24));
  static final Duration CADENCE = Duration.ofHours(12);
  static final String WRITER = "shop";

  final Engine engine;
  final Audits audits;
  final Erasures erasures;

  private final World world;
  private final AuditSchedule schedule;
  private final Service.Log log = new Lines();
  private @Nullable Service service;

  Product(World world) {
    this.world = world;
    Ledger ledger = world.disk.openLedger();
    List<String> replayed = ledger.keepJournal(world.disk.openJournal());
    // With a width of 1 the engine starts no threads, so a seed always gives the same run.
    Workspace workspace =
        new Workspace(world.disk.dataDir(), 1, Progress.NONE, world.mode == Mode.WORKERS);
    Map<String, SourceConfig> sources = new LinkedHashMap<>();
    world.configured().forEach(source -> sources.put(source.name, configOf(source)));
    Mirrors mirrors = Mirrors.bind(ledger, sources, Mirrors.ERASURE_WINDOW);
    Map<String, Sink> sinks = new LinkedHashMap<>();
    world
        .sinks()
        .forEach(store -> sinks.put(requireNonNull(store.name), new StoreSink(store, world.clock)));
    List<Destination> destinations = Destination.bind(ledger, sinks);
    Delivery delivery =
        new Delivery(
            ledger,
            destinations,
            content -> new Processor.Chunks(List.of(((Content.Text) content).text())),
            workspace);
    Paging paging = new Paging(ledger, Map.of("oncall", world.onCall), OnCall.REPEAT_EVERY);
    schedule =
        new AuditSchedule(
            mirrors,
            delivery,
            workspace,
            Duration.ofHours(24),
            finding -> log.warn(finding.cause()));
    FollowUp followUp =
        FollowUp.direct(
            delivery, schedule, new Watch(ledger, mirrors, delivery), paging, advice -> {});
    engine = new Engine(ledger, mirrors, delivery, paging, workspace, followUp);

    Map<String, Foreign> foreign =
        world.theirs.configured
            ? Map.of(TheirStore.NAME, new Foreign(world.theirs, "", Set.of()))
            : Map.of();
    ForeignBinding.bind(ledger, foreign);
    erasures = new Erasures(engine, new Erasures.Setup(List.of(), foreign, request -> {}, null));
    audits = new Audits(engine, foreign, erasures::resumeAfterFix);
    erasures.backups().takeStock();
    if (!replayed.isEmpty()) {
      engine.deliver();
      erasures.resume();
    }
  }

  private static SourceConfig configOf(Upstream upstream) {
    // The races cover the stop conditions, which a writer's replays would trip here.
    Policy policy =
        new Policy(
            Duration.ofDays(3),
            null,
            false,
            new Policy.Stop(1000, Duration.ofHours(24), 1000, 1000),
            Upstream.SUBJECT_FIELD);
    if (!upstream.isPulled()) {
      return new SourceConfig.Pushed(policy, WINDOW, Set.of(WRITER));
    }
    Source source = new OriginSource(upstream);
    Pull pull =
        new Pull(
            source,
            upstream.trustsRecreation,
            upstream.kind == Kind.EXPORT,
            CADENCE,
            upstream.kind == Kind.ROTATED ? CADENCE : null,
            false,
            upstream.cap,
            source
                .feed()
                .map(
                    feed -> new Pull.Feeding(feed, feed.pace(), upstream.kind == Kind.TRUSTED_FEED))
                .orElse(null),
            null);
    return new SourceConfig.Pulled("simulated", policy, WINDOW, pull, Duration.ofMinutes(1));
  }

  /** Does whatever is due, as one {@code sync} or a few seconds of a service would. */
  void work() {
    if (world.mode == Mode.CRON) {
      engine
          .sync(null)
          .sources()
          .values()
          .forEach(source -> source.problems().forEach(problem -> log.warn(problem.cause())));
      erasures.resume();
      return;
    }
    Service lanes = service();
    lanes.step();
    if (world.mode == Mode.WORKERS) {
      engine.mirrors().all().stream()
          .filter(Mirror.Pulled.class::isInstance)
          .map(Mirror.Pulled.class::cast)
          .forEach(this::sharePass);
    }
    // One lane leaves work for another, which comes round again within a second.
    world.clock.pass(Duration.ofSeconds(2));
    lanes.step();
  }

  private Service service() {
    if (service == null) {
      Service lanes = new Service(engine, null, log);
      if (world.mode == Mode.WORKERS) {
        lanes = new Service(engine, log);
        for (Mirror mirror : engine.mirrors().all()) {
          Duty.reading(mirror).lanes().accept(lanes);
        }
        engine.delivery().destinations().forEach(lanes::deliverTo);
        lanes.watch(null);
      }
      for (Destination to : engine.delivery().destinations()) {
        lanes.addJob("audit of " + to.name(), () -> schedule.repairDue(to));
      }
      lanes.addJob("erasure", new ErasureJob(erasures, engine.ledger(), Mirrors.ERASURE_WINDOW));
      service = lanes;
    }
    return service;
  }

  private void sharePass(Mirror.Pulled mirror) {
    PassSteps steps = new PassSteps(engine, mirror, log);
    attempt(
        () -> {
          SharedPass.Begun pass = steps.begin().pass();
          if (pass != null) {
            steps.finish(
                pass,
                pass.buckets().stream()
                    .map(bucket -> steps.list(pass, bucket))
                    .reduce(SharedPass.Listed.NOTHING, SharedPass.Listed::plus));
          }
        });
  }

  /** Runs a command that may fail as commands do, and returns whether it succeeded. */
  boolean attempt(Runnable command) {
    try {
      command.run();
      return true;
    } catch (Problem problem) {
      if (problem.nextStep().contains(World.RESTART)) {
        throw problem;
      }
      log.warn(problem.reason());
      return false;
    }
  }

  @Override
  public void close() {
    engine.ledger().close();
  }

  private final class Lines implements Service.Log {
    @Override
    public void info(String line) {
      world.note(line);
    }

    @Override
    public void warn(String line) {
      world.note(line);
      if (line.contains("An unexpected ")) {
        throw Check.EXCEPTION.violated(line);
      }
    }
  }
}
