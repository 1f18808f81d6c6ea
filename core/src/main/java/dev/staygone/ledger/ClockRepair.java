package dev.staygone.ledger;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * Mends one source after the wall clock has stepped back. No one knows which reading was right, so
 * nothing from before the step proves anything, and all that waits for a time is due at once.
 */
final class ClockRepair {
  private static final String BY_SOURCE = "source = ?";
  private static final String BY_SLOT = "slot >> 48 = ?";

  private final Transaction tx;

  /** Just before the step, so that whatever was clamped counts as older than it. */
  private final Instant before;

  private ClockRepair(Transaction tx) {
    this.tx = tx;
    this.before = tx.now().minusMillis(1);
  }

  static void run(Transaction tx) {
    new ClockRepair(tx).repair();
  }

  private void repair() {
    SourceState state = tx.state();
    Duration takenBack = Duration.between(before, state.seenAt);
    state.seenAt = tx.now();
    state.steppedAt = tx.now();
    state.stepped = tx.draw();
    Pause pause = state.pause;
    if (pause != null && pause.since().isAfter(before)) {
      state.pause = new Pause(pause.condition(), before);
    }
    voidProofs();
    state.addedAt = Collections.min(List.of(state.addedAt, before));
    clamp("staygone_source", "id = ?", "left_at");
    clamp("staygone_pass", BY_SLOT, "started", "ended", "delivered");
    tx.waits().endBy(before);
    tx.waits()
        .add(tx.draw(), new Waits.Wait(before.minus(takenBack), before, BreachCause.CLOCK_STEP));
    clamp("staygone_window", BY_SLOT, "since");
    clamp("staygone_hold", BY_SLOT, "at", "since");
    clamp("staygone_spending", BY_SLOT, "at");
    clamp("staygone_bucket", BY_SOURCE, "open_started");
    clamp("staygone_feed", BY_SOURCE, "drained_at", "missed_at");
    clamp("staygone_halt", BY_SOURCE, "raised_at");
    clamp("staygone_question", BY_SOURCE, "since");
    clamp("staygone_request", BY_SOURCE, "at");
    clamp("staygone_outbox", BY_SOURCE, "queued_at", "stale_since");
    clamp("staygone_audit", BY_SOURCE, "at", "clean_at");
    clamp(
        "staygone_sink",
        "id in (select sink from staygone_audit where source = ?)",
        "left_at",
        "created_at");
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

  private void voidProofs() {
    int source = tx.source.id();
    tx.sql.update(
        "delete from staygone_pass where " + BY_SLOT + " and ended > ? and ending in (?, ?)",
        source,
        before,
        PassLog.Ending.FEED,
        PassLog.Ending.ROTATION);
    tx.sql.update(
        "update staygone_pass set proves = null, delivered = null where "
            + BY_SLOT
            + " and ended > ?",
        source,
        before);
    tx.sql.update("update staygone_bucket set pass_number = null where " + BY_SOURCE, source);
    tx.sql.update(
        "update staygone_source set export_time = null where id = ? and export_time > ? and export_seen > ?",
        source,
        before,
        before);
    tx.slices().forget();
    if (tx.isPulled()) {
      tx.feed().endTrust(tx);
      tx.buckets().demandPass(tx);
    }
    tx.catalog().sinks().forEach(sink -> tx.audits().demand(tx, sink.id()));
  }

  private void clamp(String table, String mine, String... columns) {
    for (String column : columns) {
      tx.sql.update(
          "update %s set %s = ? where %2$s > ? and %s".formatted(table, column, mine),
          before,
          before,
          tx.source.id());
    }
  }
}
