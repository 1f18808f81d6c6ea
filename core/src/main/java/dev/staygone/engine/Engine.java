package dev.staygone.engine;

import dev.staygone.deliver.Delivery;
import dev.staygone.deliver.Search;
import dev.staygone.deliver.Viewer;
import dev.staygone.feed.FeedDrop;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.WitnessRemoval;
import dev.staygone.mirror.Mirror;
import dev.staygone.mirror.Mirrors;
import dev.staygone.mirror.Retirement;
import dev.staygone.push.Batch;
import dev.staygone.push.BatchReport;
import dev.staygone.push.Batches;
import dev.staygone.push.Judged;
import dev.staygone.review.Deciding;
import dev.staygone.review.Detail;
import dev.staygone.review.Filter;
import dev.staygone.review.Inspection;
import dev.staygone.review.Item;
import dev.staygone.review.RecordActions;
import dev.staygone.review.ReviewKey;
import dev.staygone.review.ReviewQueue;
import dev.staygone.review.Shown;
import dev.staygone.sync.Workspace;
import dev.staygone.window.Paging;
import dev.staygone.window.Passes;
import dev.staygone.window.Status;
import dev.staygone.window.WindowReport;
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
  private final Mirrors mirrors;
  private final Delivery delivery;
  private final Paging paging;
  private final Workspace workspace;
  private final FollowUp followUp;

  public Engine(
      Ledger ledger,
      Mirrors mirrors,
      Delivery delivery,
      Paging paging,
      Workspace workspace,
      FollowUp followUp) {
    this.ledger = ledger;
    this.mirrors = mirrors;
    this.delivery = delivery;
    this.paging = paging;
    this.workspace = workspace;
    this.followUp = followUp;
  }

  /** The same installation, with another way to deliver and page after each operation. */
  public Engine with(FollowUp other) {
    return new Engine(ledger, mirrors, delivery, paging, workspace, other);
  }

  public Ledger ledger() {
    return ledger;
  }

  public Mirrors mirrors() {
    return mirrors;
  }

  public Delivery delivery() {
    return delivery;
  }

  public Paging paging() {
    return paging;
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
    return run(source, SourceRun::beginSync, SourceRun::conclude, followUp::afterChanges);
  }

  /** The deleted records of a source that has left the config are purged like any others. */
  void purgeDeparted() {
    mirrors.departed().forEach(mirror -> new SourceRun(mirror, workspace, () -> {}).finish());
  }

  /** Only reads changes, as a pipeline without reconciliation would. */
  public RunReport poll(String source) {
    return run(source, SourceRun::readChanges, SourceRun::finish, followUp::afterChanges);
  }

  public RunReport reconcile(@Nullable String source, boolean dryRun) {
    return dryRun
        ? run(source, SourceRun::dryRun, UnaryOperator.identity(), () -> Delivery.Report.NOTHING)
        : run(source, SourceRun::beginReconciliation, SourceRun::conclude, followUp::afterChanges);
  }

  private RunReport run(
      @Nullable String source,
      UnaryOperator<SourceRun> first,
      UnaryOperator<SourceRun> last,
      Supplier<Delivery.Report> deliver) {
    Map<String, SourceRun> runs = new LinkedHashMap<>();
    Queue<Delivery.Report> early = new ConcurrentLinkedQueue<>();
    Runnable afterDeletions = () -> early.add(followUp.afterDeletions());
    for (Mirror mirror : mirrors.oneOrAll(source)) {
      runs.put(mirror.name(), first.apply(new SourceRun(mirror, workspace, afterDeletions)));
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
    return new Batch(mirrors.pushed(source).ledger(), workspace);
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
    try (Judged judged = Batches.judge(mirrors.pushed(source), writer, batch, workspace)) {

      return show.apply(judged.report(source, followUp.afterChanges().problems()));
    }
  }

  public Search.Result search(String query, Viewer viewer, int limit) {
    return new Search(mirrors, delivery).search(query, viewer, limit);
  }

  public Inspection inspect(String source) {
    return inspect(source, Viewer.UNRESTRICTED);
  }

  public Inspection inspect(String source, Viewer viewer) {
    return new Inspection(mirrors.watched(source).ledger(), viewer);
  }

  public Inspection.Story show(String source, String id) {
    return show(source, id, Viewer.UNRESTRICTED);
  }

  public Inspection.Story show(String source, String id, Viewer viewer) {
    return inspect(source, viewer).show(id, delivery.destinations());
  }

  public RecordActions.Report delete(
      String source, String id, @Nullable Long generation, Operator operator) {
    return RecordActions.delete(mirrors.named(source), id, generation, operator)
        .with(followUp.afterDeletions().problems());
  }

  public RecordActions.Report restore(String source, String id, Operator operator) {
    return RecordActions.restore(mirrors.named(source), id, operator, workspace)
        .with(followUp.afterChanges().problems());
  }

  public Stream<Item> waiting(Filter filter, @Nullable ReviewKey after) {
    return new ReviewQueue(mirrors, delivery.destinations()).items(filter, after);
  }

  public Detail detail(String key) {
    Shown shown = Shown.parse(key);
    Item item = new ReviewQueue(mirrors, delivery.destinations()).find(shown.key());
    return shown.requireSame(Detail.of(mirrors.named(item.source()), item));
  }

  public Deciding.Report decide(boolean approve, List<String> keys, Operator operator) {
    return deciding(approve, operator).byKeys(keys).with(followUp.afterChanges().problems());
  }

  public Deciding.Report decide(boolean approve, Filter filter, Operator operator) {
    return decide(approve, filter, ledger.now(), operator);
  }

  /** Decides only what was already waiting when the person looked. */
  public Deciding.Report decide(boolean approve, Filter filter, Instant seenAt, Operator operator) {
    return deciding(approve, operator)
        .byFilter(filter, seenAt)
        .with(followUp.afterChanges().problems());
  }

  private Deciding deciding(boolean approve, Operator operator) {
    return new Deciding(mirrors, delivery.destinations(), workspace, operator, approve);
  }

  /** Whether there was a pause to lift. */
  public record Resumed(String source, boolean wasPaused) {}

  /**
   * Lifts a pause and resets the counts. A pulled source's skipped writes come with its next sync.
   */
  public Resumed resume(String source, Operator operator) {
    boolean wasPaused =
        mirrors.named(source).ledger().write(tx -> tx.stopConditions().resume(operator));
    followUp.afterDeletions();
    return new Resumed(source, wasPaused);
  }

  /** Deletes every record of a source that has left the config, and takes it out of the window. */
  public Retirement retireSource(String source, Operator operator) {
    return Retirement.of(mirrors.departed(source), operator)
        .with(followUp.afterChanges().problems());
  }

  public FeedDrop dropFeed(String source, Operator operator) {
    return FeedDrop.of(mirrors.named(source), operator);
  }

  public WitnessRemoval.Preview previewWitnesses(String source, @Nullable Duration olderThan) {
    return WitnessRemoval.preview(mirrors.named(source).ledger(), olderThan);
  }

  public WitnessRemoval.Report removeWitnesses(String source, String token, Operator operator) {
    return WitnessRemoval.approve(mirrors.named(source).ledger(), token, operator);
  }

  /** Delivers what is queued, as every operation does at its end. */
  public Delivery.Report deliver() {
    return followUp.afterChanges();
  }

  public Status status() {
    return Status.read(ledger, mirrors, delivery, paging);
  }

  public Passes passes(String source) {
    return Passes.read(mirrors.watched(source));
  }

  public WindowReport report(@Nullable String source, Instant from, Instant to) {
    return WindowReport.read(
        ledger,
        source == null ? mirrors.withDeparted() : List.of(mirrors.watched(source)),
        delivery,
        from,
        to);
  }

  /** Pages for whatever the window clock shows now. */
  public void page() {
    followUp.page();
  }
}
