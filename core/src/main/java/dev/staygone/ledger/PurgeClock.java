package dev.staygone.ledger;

import dev.staygone.spi.internal.Cooldown;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * The time that decides what is due for purging. A purge cannot be undone, and a long gap since the
 * last one may mean that the clock jumped ahead. So a gap counts only after the clock has run on
 * from there for a while.
 */
final class PurgeClock {
  private static final Duration SHORTEST_GAP = Duration.ofMinutes(5);

  /** With the default retention of 30 days, a gap of more than one day is suspect. */
  private static final int GAPS_IN_RETENTION = 30;

  private PurgeClock() {}

  private record Seen(Instant last, Instant gapFrom, Instant gapTo) {}

  static Instant read(WriteTransaction tx) {
    Instant now = tx.now();
    Duration gap =
        Collections.max(
            List.of(SHORTEST_GAP, tx.source().policy().purgeAfter().dividedBy(GAPS_IN_RETENTION)));
    Seen before =
        tx.sql()
            .first(
                "select coalesce(purged_at, added_at), gap_from, gap_to from staygone_source where id = ?",
                row -> new Seen(row.time(), row.time(), row.time()),
                tx.source().id())
            .orElseThrow();
    Seen seen =
        now.isAfter(before.last().plus(gap))
            ? new Seen(now, before.last(), now)
            : new Seen(now, before.gapFrom(), before.gapTo());
    tx.sql()
        .update(
            "update staygone_source set purged_at = ?, gap_from = ?, gap_to = ? where id = ?",
            seen.last(),
            seen.gapFrom(),
            seen.gapTo(),
            tx.source().id());
    return Cooldown.hasPassed(seen.gapTo(), gap, now) ? now : seen.gapFrom();
  }
}
