package dev.staygone.engine;

import dev.staygone.deliver.Delivery;
import dev.staygone.registry.RegisteredSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Takes one source, or all of them, through a {@link SourceRun}, and delivers the result. */
public record SourceRunner(Engine engine, DeliveryMode mode) {
  /** Reads everything that is due. A null name means every source. */
  public RunReport sync(@Nullable String source) {
    engine.delivery().checkVectorSizes();
    if (source == null) {
      purgeDeparted();
    }
    return run(source, SourceRun::beginSync, SourceRun::conclude, mode::afterChanges);
  }

  /** The deleted records of a source that has left the config are purged like any others. */
  private void purgeDeparted() {
    engine
        .sources()
        .departed()
        .forEach(source -> new SourceRun(source, engine.workspace(), () -> {}).finish());
  }

  public RunReport readChanges(String source) {
    return run(source, SourceRun::readChanges, SourceRun::finish, mode::afterChanges);
  }

  public RunReport reconcile(@Nullable String source) {
    return run(source, SourceRun::beginReconciliation, SourceRun::conclude, mode::afterChanges);
  }

  public RunReport dryRun(@Nullable String source) {
    return run(source, SourceRun::dryRun, UnaryOperator.identity(), () -> Delivery.Report.NOTHING);
  }

  /** Every source finishes the first phase before any source starts the last, which may be slow. */
  private RunReport run(
      @Nullable String only,
      UnaryOperator<SourceRun> first,
      UnaryOperator<SourceRun> last,
      Supplier<Delivery.Report> deliver) {
    Map<String, SourceRun> runs = new LinkedHashMap<>();
    Queue<Delivery.Report> early = new ConcurrentLinkedQueue<>();
    Runnable afterDeletions = () -> early.add(mode.afterDeletions());
    for (RegisteredSource source : engine.sources().oneOrAll(only)) {
      runs.put(
          source.name(), first.apply(new SourceRun(source, engine.workspace(), afterDeletions)));
    }
    if (runs.values().stream().anyMatch(SourceRun::isRotationDue)) {
      // A rotation can take hours, and new content should not wait for it.
      early.add(deliver.get());
    }
    runs.replaceAll((name, run) -> last.apply(run));
    Delivery.Report delivered = early.stream().reduce(deliver.get(), Delivery.Report::counting);
    Map<String, RunReport.Source> sources = new LinkedHashMap<>();
    runs.forEach((name, run) -> sources.put(name, run.report(engine.delivery(), delivered)));
    return new RunReport(sources, delivered.sinks());
  }
}
