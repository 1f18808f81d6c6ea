package dev.staygone.ledger;

import dev.staygone.spi.Hash;
import java.time.Instant;
import java.util.Collection;

/** Pauses a source whose writers look broken, which raises an alert. */
public final class StopConditions {
  private final WriteTransaction tx;
  private final SourceState state;
  private final SourcePolicy.Stop limits;

  StopConditions(WriteTransaction tx) {
    this.tx = tx;
    this.state = tx.state();
    this.limits = tx.source().policy().stop();
  }

  /** Call it with the records whose witnesses have just rejected a write. */
  void noteStaleWrites(Collection<Hash> keys) {
    if (state.pause != null || keys.isEmpty()) {
      return;
    }
    tx.transitions.flush();
    Instant since = tx.now().minus(limits.rejectionPeriod());
    if (tx.rejections().mostAgainstOneWitness(keys, state.resumed, since)
        > limits.maxRejections()) {
      pause(Pause.Condition.REPEATED_REJECTIONS);
    }
  }

  void noteBackwards() {
    if (++state.backwards > limits.maxBackwards()) {
      pause(Pause.Condition.GENERATION_MOVED_BACKWARDS);
    }
  }

  /** Replaces any other pause, since that one's advice would be wrong now. */
  void noteLostHistory() {
    if (state.pause == null || state.pause.condition() != Pause.Condition.LOST_HISTORY) {
      state.pause = null;
      pause(Pause.Condition.LOST_HISTORY);
    }
  }

  /** Call it at the end of each batch, sync or reconciliation. */
  public void noteRun() {
    long open = tx.holds().count();
    state.holdGrowth = open > state.openHolds ? state.holdGrowth + 1 : 0;
    state.openHolds = open;
    if (state.holdGrowth >= limits.holdGrowthRuns()) {
      pause(Pause.Condition.GROWING_HOLDS);
    }
  }

  /** Lifts the pause and resets the counts. Returns whether there was a pause. */
  public boolean resume(Operator operator) {
    boolean paused = state.pause != null;
    state.pause = null;
    state.resumed = tx.nextSequence();
    state.openHolds = tx.holds().count();
    state.holdGrowth = 0;
    state.backwards = 0;
    tx.tellFeatures(feature -> feature.onResume(tx));
    tx.decisions().add(operator, Decisions.Action.RESUME, "pause", null);
    return paused;
  }

  /** Pauses the source, unless it is paused already. */
  public void pause(Pause.Condition condition) {
    if (state.pause == null) {
      Pause pause = new Pause(condition, tx.now());
      state.pause = pause;
      tx.tellFeatures(feature -> feature.onPause(tx, pause));
    }
  }
}
