package dev.staygone.push;

import dev.staygone.gate.Reason;
import dev.staygone.ledger.Judgement;
import dev.staygone.ledger.Outcome;
import dev.staygone.ledger.Paged;
import dev.staygone.ledger.Pause;
import dev.staygone.ledger.Tally;
import dev.staygone.spi.Advice;
import dev.staygone.spill.Cursor;
import dev.staygone.spill.Payloads;
import dev.staygone.spill.Spill;
import dev.staygone.sync.Counts;
import dev.staygone.sync.Workspace;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What has become of a batch's changes. The rejected and the held wait on disk, to be listed in the
 * batch's order.
 */
public final class Judged implements AutoCloseable {
  private final Tally tally = new Tally();
  private final Spill listed;
  private long orphaned;
  private long cascaded;
  private @Nullable Pause pause;

  Judged(Workspace workspace) {
    listed = workspace.spill();
  }

  void add(int place, Judgement judgement) {
    tally.add(judgement.outcome());
    Reason reason = judgement.reason();
    if (reason != null) {
      Payloads.add(
          listed,
          Spill.position(place),
          Payloads.of(judgement.id()),
          Payloads.of(judgement.outcome().name()),
          Payloads.of(reason.name()),
          Payloads.of(judgement.generation()),
          Payloads.of(judgement.witnessGeneration()),
          Payloads.of(judgement.liveGeneration()));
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
        Stream.of(Outcome.values()).mapToLong(tally::of).sum(),
        Counts.of(tally),
        orphaned,
        cascaded,
        pause == null ? null : new Advice(pause.summary(source), pause.nextStep(source)),
        problems,
        Paged.items("", after -> cursor.take(Paged.SIZE, (key, in) -> decode(in)), Judgement::id));
  }

  private static Judgement decode(ByteBuffer in) {
    return new Judgement(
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
