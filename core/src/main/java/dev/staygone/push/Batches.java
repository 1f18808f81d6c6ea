package dev.staygone.push;

import dev.staygone.ledger.Judgement;
import dev.staygone.ledger.PushedGate;
import dev.staygone.ledger.Transaction;
import dev.staygone.mirror.Mirror;
import dev.staygone.spi.Progress;
import dev.staygone.spill.Cursor;
import dev.staygone.sync.Workspace;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Judges a batch in short transactions, so that a deletion elsewhere never waits for a whole load.
 */
public final class Batches {
  private static final int ROWS = 20_000;
  private static final int BYTES = 8 << 20;

  private final Mirror.Pushed mirror;
  private final String writer;
  private final Judged judged;
  private @Nullable Boolean pausedAtStart;

  private Batches(Mirror.Pushed mirror, String writer, Judged judged) {
    this.mirror = mirror;
    this.writer = writer;
    this.judged = judged;
  }

  /** The writer is the authenticated one: nothing in the batch can earn trust. */
  public static Judged judge(
      Mirror.Pushed mirror, String writer, Batch batch, Workspace workspace) {
    Judged judged = new Judged(workspace);
    try (Progress.Task progress =
        workspace.progress().start(mirror.name() + ": judging", batch.size())) {
      new Batches(mirror, writer, judged).judgeAll(batch, progress);
      return judged;
    } catch (RuntimeException e) {
      judged.close();
      throw e;
    }
  }

  private void judgeAll(Batch batch, Progress.Task progress) {
    Cursor cursor = batch.read();
    boolean more = cursor.next();
    do {
      List<Batch.Placed> chunk = new ArrayList<>();
      for (long bytes = 0; more && chunk.size() < ROWS && bytes < BYTES; more = cursor.next()) {
        bytes += cursor.payloadSize();
        chunk.add(batch.decode(cursor.payload()));
      }
      boolean last = !more;
      List<Judgement> judgements = mirror.ledger().write(tx -> admit(tx, chunk, last));
      for (int i = 0; i < chunk.size(); i++) {
        judged.add(chunk.get(i).place(), judgements.get(i));
      }
      progress.advance(chunk.size());
    } while (more);
  }

  private List<Judgement> admit(Transaction tx, List<Batch.Placed> chunk, boolean last) {
    // The batch that trips a stop condition is still judged to its end.
    if (pausedAtStart == null) {
      pausedAtStart = tx.state().pause().isPresent();
    }
    PushedGate gate = tx.pushedGate(writer);
    List<Judgement> judgements =
        gate.admit(
            chunk.stream().map(Batch.Placed::push).toList(),
            mirror.recreateWriters().contains(writer),
            pausedAtStart);
    judged.addChildren(gate.orphaned(), gate.cascaded());
    if (last) {
      tx.stopConditions().noteRun();
    }
    // Once paused, always reported so: the writer must learn that its writes were refused.
    tx.state().pause().ifPresent(judged::setPause);
    return judgements;
  }
}
