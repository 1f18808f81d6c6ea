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
  private final Map<String, List<Advice>> logged = new ConcurrentHashMap<>();

  RunLog(Engine engine, RegisteredSource source, Service.Log log) {
    this.engine = engine;
    this.source = source;
    this.log = log;
  }

  /** Returns whether the run changed anything. */
  boolean report(String job, SourceRun run) {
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
    report(job, report.problems());
    return changed;
  }

  void report(String job, List<Advice> problems) {
    problems.stream()
        .filter(problem -> logged.values().stream().noneMatch(known -> known.contains(problem)))
        .forEach(problem -> log.warn(problem.cause() + " " + problem.nextStep()));
    logged.put(job, problems);
  }
}
