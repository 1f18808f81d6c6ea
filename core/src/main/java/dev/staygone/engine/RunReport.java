package dev.staygone.engine;

import dev.staygone.deliver.Delivery;
import dev.staygone.reconcile.PassReport;
import dev.staygone.spi.Advice;
import dev.staygone.spi.SkipReason;
import dev.staygone.sync.Counts;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a sync or a reconciliation did. */
public record RunReport(Map<String, Source> sources, Map<String, Delivery.SinkReport> sinks) {
  /** How a source's run ended, from best to worst. */
  public enum Status {
    OK,
    INCOMPLETE,
    FAILED,
    PAUSED,
    HALTED
  }

  /**
   * The result for one source.
   *
   * @param failed records that became dead letters in this run, or failed again
   * @param deadLetters the source's total after the run
   * @param unknown records for which the source gave no usable answer
   * @param skipped what the source's last listings left out, by reason
   * @param noText the live records whose documents gave no text
   * @param reconcile null if no pass ran
   * @param problems why the status is not ok, and any other warnings
   */
  public record Source(
      Status status,
      Counts counts,
      long failed,
      long deadLetters,
      long unknown,
      long purged,
      Map<SkipReason, Long> skipped,
      long noText,
      @Nullable PassReport reconcile,
      List<Advice> problems) {}

  public Status worst() {
    Status floor =
        sinks.values().stream().anyMatch(sink -> sink.problem() != null)
            ? Status.INCOMPLETE
            : Status.OK;
    return Stream.concat(Stream.of(floor), sources.values().stream().map(Source::status))
        .max(Comparator.naturalOrder())
        .orElseThrow();
  }
}
