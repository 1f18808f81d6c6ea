package dev.staygone.simulator.operations;

import static java.util.Objects.requireNonNull;

import dev.staygone.alert.AlertSender;
import dev.staygone.audit.AdoptionBinding;
import dev.staygone.audit.ForeignSink;
import dev.staygone.audit.StoredIdFormat;
import dev.staygone.deliver.Delivery;
import dev.staygone.deliver.RegisteredSink;
import dev.staygone.engine.DeliveryMode;
import dev.staygone.engine.Engine;
import dev.staygone.engine.PassSteps;
import dev.staygone.engine.Service;
import dev.staygone.erase.Erasures;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.SourcePolicy;
import dev.staygone.operations.BackgroundWork;
import dev.staygone.operations.EngineSettings;
import dev.staygone.operations.Operations;
import dev.staygone.processing.ContentProcessor;
import dev.staygone.reconcile.SharedPass;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.registry.SourceConfig;
import dev.staygone.registry.SourceRegistry;
import dev.staygone.registry.Window;
import dev.staygone.simulator.Invariant;
import dev.staygone.spi.Body;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Sink;
import dev.staygone.spi.Source;
import dev.staygone.sync.PullSettings;
import dev.staygone.work.Progress;
import dev.staygone.workspace.Workspace;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One process of the real product, wired as the application wires it for the world's config. */
final class ProductProcess implements AutoCloseable {
  static final Window WINDOW = Window.of(Duration.ofHours(24));
  static final Duration CADENCE = Duration.ofHours(12);
  static final String WRITER = "shop";

  final Engine engine;
  final Operations operations;
  final Erasures erasures;
  private final World world;
  private final EngineSettings settings;
  private final BackgroundWork background;
  private final Service.Log log = new Lines();
  private @Nullable Service service;

  ProductProcess(World world) {
    this.world = world;
    Ledger ledger = world.disk.openLedger();
    List<String> replayed = ledger.useJournal(world.disk.openJournal());
    // With a width of 1 the engine starts no threads, so a seed always gives the same run.
    Workspace workspace =
        new Workspace(world.disk.dataDir(), 1, Progress.NONE, world.mode == RunMode.WORKERS);
    Map<String, SourceConfig> sources = new LinkedHashMap<>();
    world.configured().forEach(source -> sources.put(source.name, configOf(source)));
    SourceRegistry registry = SourceRegistry.bind(ledger, sources, SourceRegistry.ERASURE_WINDOW);
    Map<String, Sink> sinks = new LinkedHashMap<>();
    world
        .sinks()
        .forEach(store -> sinks.put(requireNonNull(store.name), new StoreSink(store, world.clock)));
    List<RegisteredSink> destinations = RegisteredSink.bind(ledger, sinks);
    Delivery delivery =
        new Delivery(
            ledger,
            destinations,
            body -> new ContentProcessor.Chunks(List.of(((Body.Text) body).text())),
            workspace);
    AlertSender sender =
        new AlertSender(ledger, Map.of("oncall", world.onCall), OnCall.REPEAT_EVERY);
    engine = new Engine(ledger, registry, delivery, sender, workspace);

    Map<String, ForeignSink> foreign = new LinkedHashMap<>();
    if (world.theirs.configured) {
      foreign.put(
          SimForeignStore.NAME, new ForeignSink(world.theirs, StoredIdFormat.EXACT, Set.of()));
    }
    if (world.adopted.store.configured && world.upstreams.get(0).configured) {
      foreign.put(
          SimForeignStore.ADOPTED,
          new ForeignSink(
              world.adopted.store,
              StoredIdFormat.EXACT,
              Set.of(world.upstreams.get(0).name),
              Duration.ZERO));
    }
    AdoptionBinding.bind(ledger, registry, foreign);
    settings =
        new EngineSettings(
            Duration.ofHours(24),
            new Erasures.Setup(List.of(), foreign, request -> {}, null),
            null,
            warning -> log.warn(warning.cause()));
    background = new BackgroundWork(engine, settings);
    operations = operations(failingOnExceptions(background.inline()));
    erasures = operations.erasureRequests();
    background.recover(replayed);
  }

  Operations operations(DeliveryMode mode) {
    return new Operations(engine, settings, mode);
  }

  /** Delivery reports an exception as one sink's problem, where no command would notice it. */
  private static DeliveryMode failingOnExceptions(DeliveryMode mode) {
    return new DeliveryMode() {
      @Override
      public Delivery.Report afterDeletions() {
        return checked(mode.afterDeletions());
      }

      @Override
      public Delivery.Report afterChanges() {
        return checked(mode.afterChanges());
      }

      @Override
      public void checkAlerts() {
        mode.checkAlerts();
      }

      @Override
      public Delivery.Report cleanAdopted() {
        return checked(mode.cleanAdopted());
      }

      @Override
      public void afterSync() {
        mode.afterSync();
      }

      private Delivery.Report checked(Delivery.Report report) {
        report.problems().forEach(problem -> Invariant.requireNoException(problem.cause()));
        return report;
      }
    };
  }

  private static SourceConfig configOf(Upstream upstream) {
    // The races cover the stop conditions, which a writer's replays would trip here.
    SourcePolicy policy =
        new SourcePolicy(
            Duration.ofDays(3),
            null,
            false,
            new SourcePolicy.Stop(1000, Duration.ofHours(24), 1000, 1000),
            Upstream.SUBJECT_FIELD);
    if (!upstream.isPulled()) {
      return new SourceConfig.Pushed(policy, WINDOW, Set.of(WRITER));
    }
    Source source = new OriginSource(upstream);
    PullSettings pull =
        new PullSettings(
            source,
            upstream.trustsRecreation,
            upstream.kind == SourceKind.EXPORT,
            CADENCE,
            upstream.kind == SourceKind.ROTATED ? CADENCE : null,
            false,
            upstream.cap,
            source
                .feed()
                .map(
                    feed ->
                        new PullSettings.FeedSettings(
                            feed, feed.interval(), upstream.kind == SourceKind.TRUSTED_FEED))
                .orElse(null),
            null,
            null);
    return new SourceConfig.Pulled("simulated", policy, WINDOW, pull, Duration.ofMinutes(1));
  }

  /** Does whatever is due, as one {@code sync} or a few seconds of a service would. */
  void work() {
    if (world.mode == RunMode.CRON) {
      operations
          .sources()
          .sync(null)
          .sources()
          .values()
          .forEach(source -> source.problems().forEach(problem -> log.warn(problem.cause())));
      return;
    }
    Service lanes = service();
    lanes.step();
    if (world.mode == RunMode.WORKERS) {
      engine.sources().all().stream()
          .filter(RegisteredSource.Pulled.class::isInstance)
          .map(RegisteredSource.Pulled.class::cast)
          .forEach(this::sharePass);
    }
    // One lane leaves work for another, which comes round again within a second.
    world.clock.pass(Duration.ofSeconds(2));
    lanes.step();
  }

  private Service service() {
    if (service == null) {
      service =
          world.mode == RunMode.WORKERS ? workerWithEveryJobGroup() : background.fullService(log);
    }
    return service;
  }

  private Service workerWithEveryJobGroup() {
    Service worker = background.monitoringService(log);
    background.jobGroups(log).forEach(group -> group.addJobs().accept(worker));
    return worker;
  }

  private void sharePass(RegisteredSource.Pulled mirror) {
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
      Invariant.requireNoException(line);
    }
  }
}
