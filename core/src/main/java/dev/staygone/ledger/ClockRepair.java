package dev.staygone.ledger;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * Repairs one source after the wall clock has stepped back. Either reading may have been the right
 * one, so nothing from before the step counts as proof, and everything that waits for a time is due
 * at once.
 */
public final class ClockRepair {
  /** Selects the source's rows in a table with a {@code source} column. */
  public static final String BY_SOURCE = "source = ?";

  /** Selects them in a table with a {@code slot} column. */
  public static final String BY_SLOT = "slot >> 48 = ?";

  private final WriteTransaction tx;
  private final Instant limit;

  private ClockRepair(WriteTransaction tx) {
    this.tx = tx;
    this.limit = tx.now().minusMillis(1);
  }

  /** Stores the present, after a repair if a later time was stored before. */
  static void followClock(WriteTransaction tx) {
    SourceState state = tx.state();
    if (state.isAheadOf(tx.now())) {
      new ClockRepair(tx).repair();
    }
    state.seenAt = Collections.max(List.of(state.seenAt, tx.now()));
  }

  /** Just before the step, so that every clamped time counts as older than the step. */
  public Instant limit() {
    return limit;
  }

  /**
   * Moves times that are later than the limit back to it, in the rows that the condition selects.
   */
  public void clamp(String table, String ofSource, String... columns) {
    for (String column : columns) {
      tx.sql()
          .update(
              "update %s set %s = ? where %2$s > ? and %s".formatted(table, column, ofSource),
              limit,
              limit,
              tx.source().id());
    }
  }

  private void repair() {
    SourceState state = tx.state();
    Duration takenBack = Duration.between(limit, state.seenAt);
    state.seenAt = tx.now();
    state.steppedAt = tx.now();
    state.stepped = tx.nextSequence();
    state.addedAt = Collections.min(List.of(state.addedAt, limit));
    Pause pause = state.pause;
    if (pause != null && pause.since().isAfter(limit)) {
      state.pause = new Pause(pause.condition(), limit);
    }
    tx.sql()
        .update(
            "update staygone_source set export_time = null where id = ? and export_time > ? and export_seen > ?",
            tx.source().id(),
            limit,
            limit);
    tx.tellFeatures(feature -> feature.onClockStep(tx, this));
    tx.proofDelays().endBy(limit);
    tx.proofDelays()
        .add(
            tx.nextSequence(),
            new ProofDelays.Delay(limit.minus(takenBack), limit, BreachCause.CLOCK_STEP));
    clamp("staygone_source", "id = ?", "left_at");
    clamp("staygone_window", BY_SLOT, "since");
    clamp("staygone_hold", BY_SLOT, "at", "since");
    clamp("staygone_question", BY_SOURCE, "since");
    clamp("staygone_outbox", BY_SOURCE, "queued_at", "stale_since");
    clamp(
        "staygone_outbox",
        BY_SOURCE + " and due_at < " + Outbox.DISCARDED.toEpochMilli(),
        "due_at");
    clamp("staygone_record", BY_SOURCE + " and state = 'deleted'", "witness_at");
    clamp(
        "staygone_erasure",
        "completed_at is null and id in (select erasure from staygone_erasure_source where source = ?)",
        "requested_at");
  }
}
