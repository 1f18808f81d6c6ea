package dev.staygone.push;

import dev.staygone.gate.Reason;
import dev.staygone.ledger.ChangeResult;
import dev.staygone.ledger.Outcome;
import dev.staygone.ledger.OutcomeCounts;
import dev.staygone.ledger.Pause;
import dev.staygone.spi.Advice;
import dev.staygone.spill.Cursor;
import dev.staygone.spill.Payloads;
import dev.staygone.spill.Spill;
import dev.staygone.storage.Pagination;
import dev.staygone.sync.Counts;
import dev.staygone.workspace.Workspace;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Collects the outcomes of a batch's changes. Rejected and held changes wait on disk, to be listed
 * in the batch's order.
 */
public final class BatchResults implements AutoCloseable {
  private final OutcomeCounts counts = new OutcomeCounts();
  private final Spill listed;
  private long orphaned;
  private long cascaded;
  private @Nullable Pause pause;

  BatchResults(Workspace workspace) {
    listed = workspace.spill();
  }

  void add(int place, ChangeResult result) {
    counts.add(result.outcome());
    Reason reason = result.reason();
    if (reason != null) {
      Payloads.add(
          listed,
          Spill.position(place),
          Payloads.of(result.id()),
          Payloads.of(result.outcome().name()),
          Payloads.of(reason.name()),
          Payloads.of(result.generation()),
          Payloads.of(result.witnessGeneration()),
          Payloads.of(result.liveGeneration()));
    }
  }

  void addChildren(long orphaned, long cascaded) {
    this.orphaned += orphaned;
    this.cascaded += cascaded;
  }

  void setPause(Pause pause) {
    this.pause = pause;
  }

  /** The report's records can be read once, and only until this is closed. */
  public BatchReport report(String source, List<Advice> problems) {
    Cursor cursor = listed.read();
    return new BatchReport(
        pause == null ? BatchReport.Status.OK : BatchReport.Status.PAUSED,
        Stream.of(Outcome.values()).mapToLong(counts::of).sum(),
        Counts.of(counts),
        orphaned,
        cascaded,
        pause == null ? null : new Advice(pause.summary(source), pause.nextStep(source)),
        problems,
        Pagination.items(
            "", after -> cursor.take(Pagination.SIZE, (key, in) -> decode(in)), ChangeResult::id));
  }

  private static ChangeResult decode(ByteBuffer in) {
    return new ChangeResult(
        Payloads.text(in),
        Outcome.valueOf(Payloads.text(in)),
        Reason.valueOf(Payloads.text(in)),
        Payloads.numberOrNull(in),
        Payloads.numberOrNull(in),
        Payloads.numberOrNull(in));
  }

  @Override
  public void close() {
    listed.close();
  }
}
