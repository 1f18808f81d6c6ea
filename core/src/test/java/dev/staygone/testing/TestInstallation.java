package dev.staygone.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.alert.AlertSender;
import dev.staygone.alert.Pager;
import dev.staygone.audit.AdoptionBinding;
import dev.staygone.audit.ForeignSink;
import dev.staygone.deletion.HaltAlerts;
import dev.staygone.deletion.tables.Halt;
import dev.staygone.deletion.tables.Halts;
import dev.staygone.deliver.Delivery;
import dev.staygone.deliver.RegisteredSink;
import dev.staygone.engine.Engine;
import dev.staygone.engine.RunReport;
import dev.staygone.erase.Erasures;
import dev.staygone.features.Ledgers;
import dev.staygone.fixtures.MemoryDrive;
import dev.staygone.fixtures.TestClock;
import dev.staygone.gate.LifecycleState;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.SourcePolicy;
import dev.staygone.operations.BackgroundWork;
import dev.staygone.operations.EngineSettings;
import dev.staygone.operations.Operations;
import dev.staygone.processing.ContentProcessor;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.registry.SourceConfig;
import dev.staygone.registry.SourceRegistry;
import dev.staygone.registry.Window;
import dev.staygone.search.Search;
import dev.staygone.search.SearchRequest;
import dev.staygone.search.Viewer;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Body;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import dev.staygone.spi.Source;
import dev.staygone.storage.sql.SqliteDatabase;
import dev.staygone.sync.PullRun;
import dev.staygone.sync.PullSettings;
import dev.staygone.testkit.SourceFixture;
import dev.staygone.window.SourceStatus;
import dev.staygone.window.WindowReport;
import dev.staygone.work.Progress;
import dev.staygone.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The real engine on a SQLite ledger, with one pulled source and its sinks in memory. Change the
 * public settings before the first call of {@link #start} or {@link #load}.
 */
public final class TestInstallation implements BeforeEachCallback, AfterEachCallback {
  public static final String SOURCE = "drive";
  public static final Operator OPERATOR = new Operator("on-call", "checked");
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
  private static final List<String> LEDGER_FILES = List.of("ledger.db", "hash.key");

  /** Migrating takes longer than a test, so each test starts from a copy of one empty ledger. */
  private static final Map<String, byte[]> EMPTY_LEDGER = new HashMap<>();

  public final TestClock clock = new TestClock(START);
  public final MemoryDrive drive;
  public final MemorySink sink = new MemorySink();
  public final Map<String, Sink> sinks = new LinkedHashMap<>(Map.of("index", sink));
  public final Map<String, ForeignSink> foreignSinks = new HashMap<>();

  /** Each alert that was sent, as in "halt firing". */
  public final List<String> alerts = new CopyOnWriteArrayList<>();

  public final List<Advice> warnings = new CopyOnWriteArrayList<>();
  public PullSettings.Cap cap = PullSettings.Cap.DEFAULT;
  public Duration purgeAfter = SourcePolicy.DEFAULT.purgeAfter();
  public boolean trustsFeed;
  public ContentProcessor processor =
      body -> new ContentProcessor.Chunks(List.of(((Body.Text) body).text()));

  private final List<Engine> engines = new ArrayList<>();
  private Path folder;
  private Operations operations;

  public TestInstallation(SourceFixture.Capability... signals) {
    drive = new MemoryDrive(signals);
  }

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    folder = Files.createTempDirectory("staygone-");
    synchronized (EMPTY_LEDGER) {
      if (EMPTY_LEDGER.isEmpty()) {
        openLedger().close();
        for (String name : LEDGER_FILES) {
          EMPTY_LEDGER.put(name, Files.readAllBytes(folder.resolve(name)));
        }
      }
      for (String name : LEDGER_FILES) {
        Files.write(folder.resolve(name), EMPTY_LEDGER.get(name));
      }
    }
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    engines.forEach(engine -> engine.ledger().close());
    drive.close();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }

  private Ledger openLedger() {
    // Seeded, because the hash key decides the order of the records and so the canaries.
    return Ledgers.open(
        new SqliteDatabase(folder.resolve("ledger.db")),
        folder.resolve("hash.key"),
        clock,
        new Random(1));
  }

  public void start() {
    operations = anotherProcess();
  }

  /** Starts, syncs once, and forgets the calls that this took. */
  public void load() {
    start();
    sync(RunReport.Status.OK);
    drive.calls.clear();
    drive.fetched.clear();
    sink.batches.clear();
  }

  /** Opens the ledger once more, as a second process would. */
  public Operations anotherProcess() {
    Ledger ledger = openLedger();
    Workspace workspace = new Workspace(folder, 2, Progress.NONE);
    Pager pager = page -> alerts.add(page.kind() + (page.resolved() ? " resolved" : " firing"));
    Engine engine =
        new Engine(
            ledger,
            SourceRegistry.bind(
                ledger, Map.of(SOURCE, sourceConfig()), SourceRegistry.ERASURE_WINDOW),
            new Delivery(ledger, RegisteredSink.bind(ledger, sinks), processor, workspace),
            new AlertSender(ledger, Map.of("oncall", pager), Duration.ofHours(4)),
            workspace);
    engines.add(engine);
    AdoptionBinding.bind(ledger, engine.sources(), foreignSinks);
    var settings =
        new EngineSettings(
            Duration.ofHours(24),
            new Erasures.Setup(List.of(), foreignSinks, request -> {}, null),
            null,
            warnings::add);
    return new Operations(engine, settings, new BackgroundWork(engine, settings).inline());
  }

  private SourceConfig sourceConfig() {
    Source source = drive.source();
    PullSettings.FeedSettings feed =
        source
            .feed()
            .map(one -> new PullSettings.FeedSettings(one, one.interval(), trustsFeed))
            .orElse(null);
    return new SourceConfig.Pulled(
        "memory",
        new SourcePolicy(purgeAfter, null, false, SourcePolicy.DEFAULT.stop()),
        Window.DEFAULT,
        new PullSettings(
            source, true, false, Duration.ofHours(12), null, false, cap, feed, null, null),
        Duration.ofMinutes(5));
  }

  public Operations operations() {
    return operations;
  }

  public Engine engine() {
    return engines.get(0);
  }

  public SourceLedger ledger() {
    return engine().sources().named(SOURCE).ledger();
  }

  public PullRun newRun() {
    return ((RegisteredSource.Pulled) engine().sources().named(SOURCE)).run(engine().workspace());
  }

  public RunReport.Source sync(RunReport.Status expected) {
    return expect(expected, operations.sources().sync(null));
  }

  public RunReport.Source reconcile(RunReport.Status expected) {
    return expect(expected, operations.sources().reconcile(null, false));
  }

  public RunReport.Source dryRun(RunReport.Status expected) {
    return expect(expected, operations.sources().reconcile(null, true));
  }

  private static RunReport.Source expect(RunReport.Status expected, RunReport report) {
    assertThat(report.worst()).as("%s", report).isEqualTo(expected);
    return report.sources().get(SOURCE);
  }

  /** The source's one open halt. */
  public Halt halt() {
    List<Halt> halts = ledger().read(tx -> Halts.in(tx).all());
    assertThat(halts).hasSize(1);
    return halts.get(0);
  }

  /** Approves the open halt, and expects that to succeed. */
  public void approveHalt() {
    assertThat(tryToApproveHalt()).isEmpty();
  }

  /** Returns the problems of the approval. */
  public List<Advice> tryToApproveHalt() {
    return operations
        .review()
        .decide(true, List.of(HaltAlerts.keyOf(SOURCE, halt())), OPERATOR)
        .problems();
  }

  public List<String> live() {
    return ledger()
        .read(tx -> tx.records().inState(LifecycleState.LIVE, Hash.ZERO, 10_000))
        .stream()
        .map(LedgerRecord::id)
        .toList();
  }

  public List<String> found(String query) {
    return found(query, Viewer.UNRESTRICTED);
  }

  public List<String> found(String query, Viewer viewer) {
    return operations.records().search(query, viewer, SearchRequest.MAX_LIMIT).hits().stream()
        .map(Search.Hit::id)
        .toList();
  }

  public SourceStatus status() {
    return operations.status().current().sources().get(SOURCE);
  }

  /** The status, after checking that it needs no operator. */
  public SourceStatus healthyStatus() {
    SourceStatus status = status();
    assertThat(status.needsPerson()).as("%s", status).isFalse();
    return status;
  }

  public WindowReport.Source windowReport() {
    return operations.status().report(SOURCE, START, clock.instant()).sources().get(SOURCE);
  }
}
