package dev.staygone.sync;

import static java.util.Objects.requireNonNull;

import dev.staygone.deletion.tables.Halts;
import dev.staygone.feed.tables.FeedLog;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.reconcile.tables.Buckets;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/** Decides whether a source's window may rely on its feed, with passes only as a backstop. */
public final class FeedTrust {
  public static final Duration BACKSTOP = Duration.ofDays(7);

  private FeedTrust() {}

  public static boolean isAllowed(PullSettings pull) {
    return pull.feedSettings() != null && pull.feedSettings().trust();
  }

  /**
   * Whether a feed that was just read to its end may be trusted. After a gap or a halt, it first
   * needs one full pass. After a missed deletion, it must also go one backstop period without
   * another.
   */
  public static boolean isEarned(PullSettings pull, ReadTransaction tx, Instant now) {
    if (!isAllowed(pull)) {
      return false;
    }
    FeedLog.Entry feed = FeedLog.in(tx).read();
    Instant missedAt = feed.missedAt();
    return feed.trusted()
        || (Halts.in(tx).all().isEmpty()
            && (missedAt == null || now.isAfter(missedAt.plus(BACKSTOP)))
            && Buckets.in(tx).allPassedSince(Math.max(feed.gap(), feed.distrusted())));
  }

  /**
   * Whether the feed is trusted now. An unreadable feed loses trust while there is time for a pass.
   */
  public static boolean holds(PullSettings pull, ReadTransaction tx, Instant now) {
    if (!isAllowed(pull)) {
      return false;
    }
    FeedLog.Entry feed = FeedLog.in(tx).read();
    Duration silence =
        Collections.max(
            List.of(pull.cadence(), requireNonNull(pull.feedSettings()).every().multipliedBy(2)));
    return feed.trusted() && now.isBefore(requireNonNull(feed.drainedAt()).plus(silence));
  }

  /** How often each bucket is reconciled, given the current trust in the feed. */
  public static Duration cadence(PullSettings pull, ReadTransaction tx, Instant now) {
    return holds(pull, tx, now)
        ? Collections.max(List.of(BACKSTOP, pull.cadence()))
        : pull.cadence();
  }
}
