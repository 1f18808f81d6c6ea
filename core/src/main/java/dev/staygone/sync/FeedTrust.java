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

/** When a source's window rests on its feed, so that passes are only a backstop. */
public final class FeedTrust {
  public static final Duration BACKSTOP = Duration.ofDays(7);

  private FeedTrust() {}

  public static boolean isAllowed(PullSettings pull) {
    return pull.feedSettings() != null && pull.feedSettings().trust();
  }

  /**
   * Whether a feed that has just been drained deserves trust. After a gap or a halt it needs one
   * full pass. After a missed deletion it must also go a backstop's length without another.
   */
  public static boolean isEarned(PullSettings pull, ReadTransaction transaction, Instant now) {
    if (!isAllowed(pull)) {
      return false;
    }
    FeedLog.Entry feed = FeedLog.in(transaction).read();
    Instant missedAt = feed.missedAt();
    return feed.trusted()
        || (Halts.in(transaction).all().isEmpty()
            && (missedAt == null || now.isAfter(missedAt.plus(BACKSTOP)))
            && Buckets.in(transaction).allPassedSince(Math.max(feed.gap(), feed.distrusted())));
  }

  /** A feed that cannot be read gives way to passes while there is still time for one. */
  public static boolean holds(PullSettings pull, ReadTransaction transaction, Instant now) {
    if (!isAllowed(pull)) {
      return false;
    }
    FeedLog.Entry feed = FeedLog.in(transaction).read();
    Duration silence =
        Collections.max(
            List.of(pull.cadence(), requireNonNull(pull.feedSettings()).every().multipliedBy(2)));
    return feed.trusted() && now.isBefore(requireNonNull(feed.drainedAt()).plus(silence));
  }

  /** How often each bucket is reconciled, as things stand. */
  public static Duration cadence(PullSettings pull, ReadTransaction transaction, Instant now) {
    return holds(pull, transaction, now)
        ? Collections.max(List.of(BACKSTOP, pull.cadence()))
        : pull.cadence();
  }
}
