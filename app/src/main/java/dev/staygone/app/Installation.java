package dev.staygone.app;

import dev.staygone.alert.AlertSender;
import dev.staygone.app.config.Config;
import dev.staygone.app.config.WorkerConfig;
import dev.staygone.app.erasure.ErasureDesk;
import dev.staygone.app.erasure.SigningKey;
import dev.staygone.audit.AuditSchedule;
import dev.staygone.audit.Audits;
import dev.staygone.audit.ForeignBinding;
import dev.staygone.content.TextProcessor;
import dev.staygone.deliver.Delivery;
import dev.staygone.deliver.RegisteredSink;
import dev.staygone.engine.DeliveryMode;
import dev.staygone.engine.Engine;
import dev.staygone.engine.Service;
import dev.staygone.erase.PurgeScrub;
import dev.staygone.features.Ledgers;
import dev.staygone.ledger.Ledger;
import dev.staygone.processing.Embedder;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.registry.SourceConfig;
import dev.staygone.registry.SourceRegistry;
import dev.staygone.registry.Window;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Sink;
import dev.staygone.storage.LocalFiles;
import dev.staygone.window.LedgerOutageAlert;
import dev.staygone.window.SourceLoad;
import dev.staygone.window.WindowMonitor;
import dev.staygone.work.Progress;
import dev.staygone.workspace.Workspace;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** An open ledger with the engine that its config describes. */
public final class Installation implements AutoCloseable {
  private final Config config;
  private final Engine engine;

  private final ErasureDesk erasure;

  private Installation(Config config, Engine engine, SigningKey key) {
    this.erasure = new ErasureDesk(engine, config, key);
    this.config = config;
    this.engine = engine;
  }

  /** The listener hears of a recovery, and of each page that could not be sent yet. */
  public static Installation open(
      Config config, Clock clock, Progress progress, Consumer<Advice> warnings) {
    LocalFiles.folder(config.dataDir());
    Ledger ledger =
        Ledgers.open(config.ledger().open(), config.hashKeyFile(), clock, new SecureRandom());
    try {
      SigningKey key = SigningKey.open(ledger, config.erasure().signingKeyFile());
      List<String> replayed = ledger.useJournal(config.openJournal());
      ledger.onReplay(sources -> warnings.accept(replayed(sources)));
      WorkerConfig workerConfig = config.fleet();
      if (workerConfig != null) {
        workerConfig.turns().keepIn(ledger);
      }
      Workspace workspace =
          new Workspace(
              config.dataDir(), Workspace.DEFAULT_THREADS, progress, workerConfig != null);
      SourceRegistry registry =
          SourceRegistry.bind(ledger, config.sources(), config.erasure().window());
      List<RegisteredSink> destinations = RegisteredSink.bind(ledger, config.sinks());
      ForeignBinding.bind(ledger, config.foreignSinks());
      Delivery delivery =
          new Delivery(ledger, destinations, new TextProcessor(), config.embedder(), workspace);
      AlertSender sender =
          new AlertSender(ledger, config.alerting().pagers(), config.alerting().repeatEvery());
      DeliveryMode mode =
          DeliveryMode.direct(
              delivery,
              new AuditSchedule(registry, delivery, workspace, config.auditEvery(), warnings),
              new WindowMonitor(ledger, registry, delivery),
              sender,
              warnings);
      Installation installation =
          new Installation(
              config, new Engine(ledger, registry, delivery, sender, workspace, mode), key);
      attempt(installation.erasure.requests().backups()::takeStock, warnings);
      attempt(installation.erasure.requests()::fileReceipts, warnings);
      if (!replayed.isEmpty()) {
        installation.recover(replayed, warnings);
      }
      return installation;
    } catch (RuntimeException e) {
      ledger.close();
      throw e;
    }
  }

  /** For upkeep whose failure must not keep deletions from going on. */
  private static void attempt(Runnable upkeep, Consumer<Advice> warnings) {
    try {
      upkeep.run();
    } catch (Problem problem) {
      warnings.accept(Advice.of(problem));
    }
  }

  /** The same for a command that no one watches, which pages if the ledger stays out of reach. */
  public static Installation openUnattended(
      Config config, Clock clock, Progress progress, Consumer<Advice> warnings) {
    Map<String, Window> windows = new HashMap<>();
    config.sources().forEach((name, source) -> windows.put(name, source.window()));
    var alarm =
        new LedgerOutageAlert(
            config.alerting().pagers(), config.alerting().repeatEvery(), windows, config.dataDir());
    try {
      Installation installation = open(config, clock, progress, warnings);
      alarm.up();
      return installation;
    } catch (Problem problem) {
      if (!problem.isBadInput()) {
        alarm.down(Advice.of(problem), clock.instant());
      }
      throw problem;
    } finally {
      alarm.send(clock.instant()).forEach(warnings);
    }
  }

  /**
   * The sinks of a ledger from a backup are ahead of it, and it has again what was erased since.
   */
  private void recover(List<String> replayed, Consumer<Advice> warnings) {
    warnings.accept(replayed(replayed));
    engine.deliver();
    resumeErasures(warnings);
  }

  private static Advice replayed(List<String> sources) {
    return new Advice(
        "The ledger was behind its journal, which has been replayed for: "
            + String.join(", ", sources)
            + ".",
        "Run a sync, and have writers send again what they wrote after the backup.");
  }

  public ErasureDesk erasure() {
    return erasure;
  }

  /**
   * Carries on with pending erasures and with the bytes of purged records, for an installation that
   * is run by cron.
   */
  public void resumeErasures(Consumer<Advice> warnings) {
    if (!erasure.requests().resume().isEmpty()) {
      Optional.ofNullable(engine.status().erasures().advice()).ifPresent(warnings);
    }
    new PurgeScrub(engine).runIfDue(warnings);
  }

  public Config config() {
    return config;
  }

  public Engine engine() {
    return engine;
  }

  /**
   * Sends one heartbeat, for an installation that is run by cron. Returns why it failed, if it did.
   */
  public Optional<Advice> beatIfMet() {
    Service.Heartbeat heartbeat = config.alerting().heartbeat();
    try {
      if (heartbeat != null && engine.status().allMet()) {
        heartbeat.send().run();
      }
      return Optional.empty();
    } catch (Problem outage) {
      return Optional.of(Advice.of(outage));
    }
  }

  /** A pulled source's load as its passes measured it. */
  public SourceLoad measuredLoad(String source) {
    if (engine.sources().named(source) instanceof RegisteredSource.Pulled pulled) {
      return SourceLoad.measured(pulled);
    }
    throw Problem.badInput(
        "Source '" + source + "' is pushed, so it has no passes to price.",
        "Name a pulled source.");
  }

  public Audits audits() {
    return new Audits(engine, config.foreignSinks(), erasure.requests()::resumeAfterFix);
  }

  public AuditSchedule auditSchedule(Consumer<Advice> findings) {
    return new AuditSchedule(
        engine.sources(), engine.delivery(), engine.workspace(), config.auditEvery(), findings);
  }

  /** A service for this installation, not yet started. */
  public Service service(Service.Log log) {
    return new Services(this, log).local();
  }

  @Override
  public void close() {
    closeConnectors(config);
    engine.delivery().embedder().ifPresent(Embedder::close);
    engine.ledger().close();
  }

  static void closeConnectors(Config config) {
    for (SourceConfig source : config.sources().values()) {
      if (source instanceof SourceConfig.Pulled pulled) {
        pulled.pull().source().close();
      }
    }
    config.sinks().values().forEach(Sink::close);
    config.foreignSinks().values().forEach(sink -> sink.store().close());
  }
}
