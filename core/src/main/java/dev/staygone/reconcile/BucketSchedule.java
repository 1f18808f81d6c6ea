package dev.staygone.reconcile;

import dev.staygone.reconcile.tables.Bucket;
import dev.staygone.reconcile.tables.Pass;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** When each bucket is due. The buckets' time slots are spread evenly over the cadence. */
public record BucketSchedule(List<Bucket> buckets, Duration cadence) {
  static final int SLOTS = 24;
  private static final Duration LONGEST_RETRY = Duration.ofMinutes(15);

  /** When a bucket whose last pass did not complete is listed again. */
  public enum Retry {
    /** For a command, whose user expects it to try now. */
    AT_ONCE,
    /** For a service, which would otherwise list a failing source in a tight loop. */
    AFTER_A_WHILE
  }

  /** Whether a pass has anything to do. A source with no bucket yet has never had one. */
  public boolean isDue(Instant now, Retry retry) {
    return !nextDue(retry).isAfter(now);
  }

  public Instant nextDue(Retry retry) {
    return IntStream.range(0, buckets.size())
        .mapToObj(i -> dueAt(i, retry))
        .min(Comparator.naturalOrder())
        .orElse(Instant.EPOCH);
  }

  List<Bucket> due(Instant now, Retry retry) {
    return IntStream.range(0, buckets.size())
        .filter(i -> !dueAt(i, retry).isAfter(now))
        .mapToObj(buckets::get)
        .toList();
  }

  private Instant dueAt(int index, Retry retry) {
    Bucket bucket = buckets.get(index);
    if (bucket.demanded() != 0) {
      return Instant.EPOCH;
    }
    Pass open = bucket.open();
    if (open != null && retry == Retry.AFTER_A_WHILE) {
      return open.started().plus(bucket.halt() != 0 ? cadence.dividedBy(4) : retryDelay(cadence));
    }
    Pass last = bucket.complete();
    if (last == null || open != null) {
      return Instant.EPOCH;
    }
    return buckets.size() == 1
        ? last.started().plus(cadence)
        : slotAfter(last.started(), cadence, index, Math.min(SLOTS, buckets.size()));
  }

  /** How long background work waits after a failure. */
  public static Duration retryDelay(Duration cadence) {
    return Collections.min(List.of(cadence.dividedBy(8), LONGEST_RETRY));
  }

  /** The next time slot of the item at this index. It is at most one period after {@code last}. */
  static Instant slotAfter(Instant last, Duration every, int index, int slots) {
    long period = every.toMillis();
    long offset = period * (index % slots) / slots;
    long started = last.toEpochMilli();
    return Instant.ofEpochMilli(started + period - Math.floorMod(started - offset, period));
  }

  /** The start of the cycle in which buckets share one cap: slightly less than one cadence ago. */
  Instant start(Instant now) {
    return now.minus(cadence).plus(cadence.dividedBy(2L * SLOTS));
  }
}
