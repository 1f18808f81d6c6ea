package dev.staygone.reconcile;

import dev.staygone.reconcile.tables.Bucket;
import dev.staygone.reconcile.tables.Pass;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** When each bucket is due. Buckets take turns, spread evenly over the cadence. */
public record BucketSchedule(List<Bucket> buckets, Duration cadence) {
  static final int TURNS = 24;
  private static final Duration LONGEST_RETRY = Duration.ofMinutes(15);

  /** When a bucket whose last pass did not complete is listed again. */
  public enum Retry {
    /** As a person who runs a command expects. */
    AT_ONCE,
    /** As a service must, or it would list a failing source without rest. */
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
    if (bucket.owed() != 0) {
      return Instant.EPOCH;
    }
    Pass open = bucket.open();
    if (open != null && retry == Retry.AFTER_A_WHILE) {
      return open.started().plus(bucket.halt() != 0 ? cadence.dividedBy(4) : pause(cadence));
    }
    Pass last = bucket.complete();
    if (last == null || open != null) {
      return Instant.EPOCH;
    }
    return buckets.size() == 1
        ? last.started().plus(cadence)
        : turnAfter(last.started(), cadence, index, Math.min(TURNS, buckets.size()));
  }

  /** How long unattended work rests after a failure. */
  public static Duration pause(Duration cadence) {
    return Collections.min(List.of(cadence.dividedBy(8), LONGEST_RETRY));
  }

  /** The next turn of one among several, which is never more than a period after its last. */
  static Instant turnAfter(Instant last, Duration every, int index, int turns) {
    long period = every.toMillis();
    long offset = period * (index % turns) / turns;
    long started = last.toEpochMilli();
    return Instant.ofEpochMilli(started + period - Math.floorMod(started - offset, period));
  }

  /** The start of the span in which buckets share one cap: just short of a bucket's last turn. */
  Instant start(Instant now) {
    return now.minus(cadence).plus(cadence.dividedBy(2L * TURNS));
  }
}
