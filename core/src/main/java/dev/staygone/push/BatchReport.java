package dev.staygone.push;

import dev.staygone.ledger.ChangeResult;
import dev.staygone.spi.Advice;
import dev.staygone.sync.Counts;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The result of a batch.
 *
 * @param orphaned children outside the batch that lost their parent
 * @param cascaded children outside the batch that were deleted with their parent
 * @param pause why the source is paused, if it is
 * @param problems why the batch has not reached every sink yet
 * @param records the rejected and the held changes
 */
public record BatchReport(
    Status status,
    long total,
    Counts counts,
    long orphaned,
    long cascaded,
    @Nullable Advice pause,
    List<Advice> problems,
    Stream<ChangeResult> records) {
  /** The source's state after the batch. */
  public enum Status {
    OK,
    PAUSED
  }

  /** Returns a copy that passes each record to the watcher as it is read. */
  public BatchReport watching(Consumer<ChangeResult> watcher) {
    return new BatchReport(
        status, total, counts, orphaned, cascaded, pause, problems, records.peek(watcher));
  }
}
