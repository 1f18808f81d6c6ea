package dev.staygone.window;

import dev.staygone.reconcile.tables.Buckets;
import dev.staygone.reconcile.tables.PassLog;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.registry.Window;
import dev.staygone.spi.Problem;
import dev.staygone.sync.PullSettings;
import dev.staygone.workspace.Workspace;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The inputs of a {@link PassCostEstimate}.
 *
 * @param rate requests a second, or null if there is no limit
 * @param dailyDeletes the fraction of the records that is deleted each day
 * @param incrementalCalls the incremental path's calls a day, if known
 * @param buckets how many listings can run in parallel
 */
public record SourceLoad(
    long records,
    long pageSize,
    @Nullable Double rate,
    Duration latency,
    double dailyDeletes,
    @Nullable Long incrementalCalls,
    int buckets,
    Window window,
    Duration cadence,
    PullSettings.Cap cap) {
  private static final Duration RECENT = Duration.ofDays(30);

  /** Takes the figures from a source's passes of the last 30 days. */
  public static SourceLoad measured(RegisteredSource.Pulled source) {
    Instant now = source.ledger().ledger().now();
    return source
        .ledger()
        .read(
            tx -> {
              List<PassLog.Entry> passes = PassLog.in(tx).since(now.minus(RECENT));
              List<PassLog.Figures> complete =
                  passes.stream()
                      .filter(pass -> pass.ending() == PassLog.Ending.COMPLETE)
                      .map(PassLog.Entry::figures)
                      .toList();
              if (complete.isEmpty()) {
                throw Problem.badInput(
                    "Source '%s' has no recent complete pass to measure.".formatted(source.name()),
                    "Run this first: staygone reconcile " + source.name());
              }
              long live = tx.state().live();
              long listed = complete.stream().mapToLong(PassLog.Figures::listed).sum();
              long pages =
                  Math.max(
                      1, complete.stream().mapToLong(figures -> figures.effort().pages()).sum());
              // Buckets are listed in parallel, so scale the elapsed time up to get the total
              // request time.
              long millis =
                  complete.stream()
                      .mapToLong(
                          figures ->
                              figures.effort().time().toMillis()
                                  * Math.min(figures.buckets(), Workspace.DEFAULT_THREADS))
                      .sum();
              long deleted = passes.stream().mapToLong(pass -> pass.figures().deleted()).sum();
              // Count at least one day, or a single early deletion would look like a huge daily
              // rate.
              double days =
                  Math.max(
                      1, Duration.between(passes.get(0).started(), now).toSeconds() / 86_400.0);
              return new SourceLoad(
                  live,
                  Math.max(1, (listed + pages - 1) / pages),
                  source.pull().rate(),
                  Duration.ofMillis(millis / pages),
                  Math.min(1, deleted / days / Math.max(1, live)),
                  null,
                  Math.max(1, Buckets.in(tx).all().size()),
                  source.window(),
                  source.pull().cadence(),
                  source.pull().cap());
            });
  }
}
