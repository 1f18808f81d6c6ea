package dev.staygone.simulator.races;

import dev.staygone.engine.Service;
import dev.staygone.search.Search;
import dev.staygone.search.Viewer;
import dev.staygone.simulator.Invariant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The jobs that belong to no one source: deliverers, searchers and the service. */
final class SharedJobs {
  private final SimInstallation site;
  private final Scheduler scheduler;

  SharedJobs(SimInstallation site) {
    this.site = site;
    this.scheduler = site.scheduler;
  }

  void startJob() {
    int roll = scheduler.dice.between(0, 99);
    if (roll < 45) {
      scheduler.start("deliver", job -> site.deliver(site.delivery::everything));
    } else if (roll < 60) {
      scheduler.start("withdraw", job -> site.deliver(site.delivery::urgent));
    } else if (roll < 95) {
      scheduler.start("search", job -> search(job, scheduler.dice.chance(0.5)));
    } else {
      scheduler.start("serve", job -> serve());
    }
  }

  private void serve() {
    Service.Log log =
        new Service.Log() {
          @Override
          public void info(String line) {
            scheduler.log(line);
          }

          @Override
          public void warn(String line) {
            scheduler.log(line);
            Invariant.requireNoException(line);
          }
        };
    try (Service service = new Service(site.engine(), null, log)) {
      service.step();
    }
  }

  /** Each hit must have been live, current and readable at some moment of the search. */
  private List<String> search(Job job, boolean asReader) {
    List<String> principals = asReader ? List.of(SimContent.READER) : List.of();
    List<Search.Hit> hits =
        site.command()
            .records()
            .search("anything", asReader ? Viewer.named(principals) : Viewer.UNRESTRICTED, 100)
            .hits();
    for (Search.Hit hit : hits) {
      Predicate<ObservedRecord> allowed =
          observedRecord ->
              observedRecord.page() != null
                  && observedRecord.text().equals(hit.text())
                  && (!asReader || observedRecord.page().readers().admitsAny(principals));
      if (!site.observed.of(hit.id()).since(job.started, allowed)) {
        throw Invariant.SEARCH.violated(
            "it shows " + hit.text() + ", which is " + site.observed.of(hit.id()).now());
      }
    }
    return hits.stream().map(Search.Hit::text).sorted().toList();
  }

  /** One round of delivery must bring every sink up to date, and no stalled write may undo that. */
  void settle() {
    site.sinks.forEach(oracle -> oracle.sink.recover());
    scheduler.finish("deliver", job -> site.deliver(site.delivery::everything));
    for (SinkOracle oracle : site.sinks) {
      oracle.sink.landAll();
      oracle.checkConverged();
    }
    List<String> live =
        site.observed.live().values().stream()
            .filter(content -> !content.isBroken())
            .map(SimContent::text)
            .sorted()
            .toList();
    List<String> found = new ArrayList<>();
    scheduler.finish("search", job -> found.addAll(search(job, false)));
    if (!found.equals(live)) {
      throw Invariant.SEARCH.violated("it settled on " + found + ", not on " + live);
    }
  }
}
