package dev.staygone.engine;

import dev.staygone.deliver.Delivery;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.Advice;
import dev.staygone.spi.internal.EnumNames;
import dev.staygone.sync.Counts;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Logs what a source's runs changed, and each problem once for as long as it lasts. */
final class RunLog {
  private final Engine engine;
  private final RegisteredSource source;
  private final Service.Log log;
  private final Map<String, List<Advice>> told = new ConcurrentHashMap<>();

  RunLog(Engine engine, RegisteredSource source, Service.Log log) {
    this.engine = engine;
    this.source = source;
    this.log = log;
  }

  /** Returns whether the run changed anything. */
  boolean tell(String job, SourceRun run) {
    RunReport.Source report = run.report(engine.delivery(), Delivery.Report.NOTHING);
    Counts counts = report.counts();
    boolean changed =
        counts.applied() + counts.deleted() + counts.held() + counts.rejected() + report.purged()
            > 0;
    if (changed) {
      log.info(
          "%s: %s %s: %s"
              .formatted(source.name(), job, EnumNames.of(report.status()), counts.inWords()));
    }
    tell(job, report.problems());
    return changed;
  }

  void tell(String job, List<Advice> problems) {
    problems.stream()
        .filter(problem -> told.values().stream().noneMatch(known -> known.contains(problem)))
        .forEach(problem -> log.warn(problem.cause() + " " + problem.nextStep()));
    told.put(job, problems);
  }
}
