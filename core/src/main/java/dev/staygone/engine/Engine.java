package dev.staygone.engine;

import dev.staygone.alert.AlertSender;
import dev.staygone.deliver.Delivery;
import dev.staygone.feed.FeedDrop;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.WitnessRemoval;
import dev.staygone.push.Batch;
import dev.staygone.push.BatchAdmission;
import dev.staygone.push.BatchReport;
import dev.staygone.push.BatchResults;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.registry.Retirement;
import dev.staygone.registry.SourceRegistry;
import dev.staygone.review.PinnedReviewKey;
import dev.staygone.review.RecordActions;
import dev.staygone.review.RecordInspector;
import dev.staygone.review.ReviewDecision;
import dev.staygone.review.ReviewDetail;
import dev.staygone.review.ReviewFilter;
import dev.staygone.review.ReviewItem;
import dev.staygone.review.ReviewKey;
import dev.staygone.review.ReviewQueue;
import dev.staygone.search.Search;
import dev.staygone.search.Viewer;
import dev.staygone.window.PassHistory;
import dev.staygone.window.Status;
import dev.staygone.window.WindowReport;
import dev.staygone.workspace.Workspace;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One installation, and every operation on it. Any thread may call them, beside other processes.
 */
public final class Engine {
  private final Ledger ledger;
  private final SourceRegistry registry;
  private final Delivery delivery;
  private final AlertSender sender;
  private final Workspace workspace;
  private final DeliveryMode mode;

  public Engine(
      Ledger ledger,
      SourceRegistry registry,
      Delivery delivery,
      AlertSender sender,
      Workspace workspace,
      DeliveryMode mode) {
    this.ledger = ledger;
    this.registry = registry;
    this.delivery = delivery;
    this.sender = sender;
    this.workspace = workspace;
    this.mode = mode;
  }

  /** The same installation, with another way to deliver and page after each operation. */
  public Engine with(DeliveryMode other) {
    return new Engine(ledger, registry, delivery, sender, workspace, other);
  }

  public Ledger ledger() {
    return ledger;
  }

  public SourceRegistry sources() {
    return registry;
  }

  public Delivery delivery() {
    return delivery;
  }

  public AlertSender alertSender() {
    return sender;
  }

  public Workspace workspace() {
    return workspace;
  }

  /** Syncs the named source, or all. */
  public RunReport sync(@Nullable String source) {
    delivery.checkVectorSizes();
    if (source == null) {
      purgeDeparted();
    }
    return run(source, SourceRun::beginSync, SourceRun::conclude, mode::afterChanges);
  }

  /** The deleted records of a source that has left the config are purged like any others. */
  void purgeDeparted() {
    registry.departed().forEach(mirror -> new SourceRun(mirror, workspace, () -> {}).finish());
  }

  /** Only reads changes, as a pipeline without reconciliation would. */
  public RunReport poll(String source) {
    return run(source, SourceRun::readChanges, SourceRun::finish, mode::afterChanges);
  }

  public RunReport reconcile(@Nullable String source, boolean dryRun) {
    return dryRun
        ? run(source, SourceRun::dryRun, UnaryOperator.identity(), () -> Delivery.Report.NOTHING)
        : run(source, SourceRun::beginReconciliation, SourceRun::conclude, mode::afterChanges);
  }

  private RunReport run(
      @Nullable String source,
      UnaryOperator<SourceRun> first,
      UnaryOperator<SourceRun> last,
      Supplier<Delivery.Report> deliver) {
    Map<String, SourceRun> runs = new LinkedHashMap<>();
    Queue<Delivery.Report> early = new ConcurrentLinkedQueue<>();
    Runnable afterDeletions = () -> early.add(mode.afterDeletions());
    for (RegisteredSource registeredSource : registry.oneOrAll(source)) {
      runs.put(
          registeredSource.name(),
          first.apply(new SourceRun(registeredSource, workspace, afterDeletions)));
    }
    if (runs.values().stream().anyMatch(SourceRun::isRotationDue)) {
      // New content need not wait for it.
      early.add(deliver.get());
    }
    runs.replaceAll((name, run) -> last.apply(run));
    Delivery.Report delivered = early.stream().reduce(deliver.get(), Delivery.Report::counting);
    Map<String, RunReport.Source> sources = new LinkedHashMap<>();
    runs.forEach((name, run) -> sources.put(name, run.report(delivery, delivered)));
    return new RunReport(sources, delivered.sinks());
  }

  /** An empty batch for a pushed source, which the caller fills and closes. */
  public Batch newBatch(String source) {
    return new Batch(registry.pushed(source).ledger(), workspace);
  }

  public <T> T apply(
      String source, String writer, Consumer<Batch> gather, Function<BatchReport, T> show) {
    try (Batch batch = newBatch(source)) {
      gather.accept(batch);
      return apply(batch, writer, show);
    }
  }

  /** Judges a batch and shows its report, whose records can be read only then. */
  public <T> T apply(Batch batch, String writer, Function<BatchReport, T> show) {
    String source = batch.source().name();
    try (BatchResults results =
        BatchAdmission.judge(registry.pushed(source), writer, batch, workspace)) {

      return show.apply(results.report(source, mode.afterChanges().problems()));
    }
  }

  public Search.Result search(String query, Viewer viewer, int limit) {
    return new Search(registry, delivery).search(query, viewer, limit);
  }

  public RecordInspector inspect(String source) {
    return inspect(source, Viewer.UNRESTRICTED);
  }

  public RecordInspector inspect(String source, Viewer viewer) {
    return new RecordInspector(registry.watched(source).ledger(), viewer);
  }

  public RecordInspector.RecordDetail show(String source, String id) {
    return show(source, id, Viewer.UNRESTRICTED);
  }

  public RecordInspector.RecordDetail show(String source, String id, Viewer viewer) {
    return inspect(source, viewer).show(id, delivery.sinks());
  }

  public RecordActions.Report delete(
      String source, String id, @Nullable Long generation, Operator operator) {
    return RecordActions.delete(registry.named(source), id, generation, operator)
        .with(mode.afterDeletions().problems());
  }

  public RecordActions.Report restore(String source, String id, Operator operator) {
    return RecordActions.restore(registry.named(source), id, operator, workspace)
        .with(mode.afterChanges().problems());
  }

  public Stream<ReviewItem> waiting(ReviewFilter filter, @Nullable ReviewKey after) {
    return new ReviewQueue(registry, delivery.sinks()).items(filter, after);
  }

  public ReviewDetail detail(String key) {
    PinnedReviewKey pinnedReviewKey = PinnedReviewKey.parse(key);
    ReviewItem item = new ReviewQueue(registry, delivery.sinks()).find(pinnedReviewKey.key());
    return pinnedReviewKey.requireSame(ReviewDetail.of(registry.named(item.source()), item));
  }

  public ReviewDecision.Report decide(boolean approve, List<String> keys, Operator operator) {
    return deciding(approve, operator).byKeys(keys).with(mode.afterChanges().problems());
  }

  public ReviewDecision.Report decide(boolean approve, ReviewFilter filter, Operator operator) {
    return decide(approve, filter, ledger.now(), operator);
  }

  /** Decides only what was already waiting when the person looked. */
  public ReviewDecision.Report decide(
      boolean approve, ReviewFilter filter, Instant seenAt, Operator operator) {
    return deciding(approve, operator)
        .byFilter(filter, seenAt)
        .with(mode.afterChanges().problems());
  }

  private ReviewDecision deciding(boolean approve, Operator operator) {
    return new ReviewDecision(registry, delivery.sinks(), workspace, operator, approve);
  }

  /** Whether there was a pause to lift. */
  public record Resumed(String source, boolean wasPaused) {}

  /**
   * Lifts a pause and resets the counts. A pulled source's skipped writes come with its next sync.
   */
  public Resumed resume(String source, Operator operator) {
    boolean wasPaused =
        registry.named(source).ledger().write(tx -> tx.stopConditions().resume(operator));
    mode.afterDeletions();
    return new Resumed(source, wasPaused);
  }

  /** Deletes every record of a source that has left the config, and takes it out of the window. */
  public Retirement retireSource(String source, Operator operator) {
    return Retirement.of(registry.departed(source), operator).with(mode.afterChanges().problems());
  }

  public FeedDrop dropFeed(String source, Operator operator) {
    return FeedDrop.of(registry.named(source), operator);
  }

  public WitnessRemoval.Preview previewWitnesses(String source, @Nullable Duration olderThan) {
    return WitnessRemoval.preview(registry.named(source).ledger(), olderThan);
  }

  public WitnessRemoval.Report removeWitnesses(String source, String token, Operator operator) {
    return WitnessRemoval.approve(registry.named(source).ledger(), token, operator);
  }

  /** Delivers what is queued, as every operation does at its end. */
  public Delivery.Report deliver() {
    return mode.afterChanges();
  }

  public Status status() {
    return Status.read(ledger, registry, delivery, sender);
  }

  public PassHistory passes(String source) {
    return PassHistory.read(registry.watched(source));
  }

  public WindowReport report(@Nullable String source, Instant from, Instant to) {
    return WindowReport.read(
        ledger,
        source == null ? registry.withDeparted() : List.of(registry.watched(source)),
        delivery,
        from,
        to);
  }

  /** Pages for whatever the window clock shows now. */
  public void page() {
    mode.page();
  }
}
