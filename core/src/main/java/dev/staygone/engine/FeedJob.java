package dev.staygone.engine;

import static java.util.Objects.requireNonNull;

import dev.staygone.feed.FeedRead;
import dev.staygone.feed.tables.FeedLog;
import dev.staygone.ledger.OutcomeCounts;
import dev.staygone.reconcile.BucketSchedule;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.internal.Cooldown;
import dev.staygone.sync.Counts;
import dev.staygone.sync.PullRun;
import dev.staygone.sync.PullSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads one source's feed for the service. It may run many times a second, so an idle round writes
 * nothing.
 */
final class FeedJob {
  private static final Duration LOG_EVERY = Duration.ofSeconds(10);
  private static final Duration NOTE_EVERY = Duration.ofSeconds(10);
  private static final Duration HURRY_EVERY = Duration.ofSeconds(1);
  private static final Duration LONGEST_LEAD = Duration.ofMinutes(1);

  private final Engine engine;
  private final RegisteredSource.Pulled mirror;
  private final Runnable deliver;
  private final Service.Log log;
  private final Cooldown reads = new Cooldown();
  private final Cooldown lines = new Cooldown();
  private final Cooldown hurries = new Cooldown();
  private OutcomeCounts untold = new OutcomeCounts();
  private FeedRead.@Nullable End last;
  private volatile boolean hasRead;
  private volatile @Nullable Instant readingSince;

  FeedJob(Engine engine, RegisteredSource.Pulled mirror, Runnable deliver, Service.Log log) {
    this.engine = engine;
    this.mirror = mirror;
    this.deliver = deliver;
    this.log = log;
    this.readingSince = mirror.pull().feedSettings() == null ? null : now();
  }

  /** A failure is left to the lane, which logs it once and rests. */
  void read() {
    PullSettings.FeedSettings settings = requireNonNull(mirror.pull().feedSettings());
    Instant began = now();
    if (!reads.isOver(began)) {
      return;
    }
    readingSince = began;
    PullRun run = mirror.run(engine.workspace());
    try {
      FeedRead.End end =
          new FeedRead(run, settings, this::hurry)
              .read(
                  Collections.min(
                      List.of(NOTE_EVERY, BucketSchedule.retryDelay(mirror.pull().cadence()))));
      // One that expires at once, again and again, must not keep the source listing without rest.
      boolean useless = end == FeedRead.End.REFUSED || (end == FeedRead.End.EXPIRED && last == end);
      reads.start(
          began,
          useless
              ? Collections.max(
                  List.of(settings.every(), BucketSchedule.retryDelay(mirror.pull().cadence())))
              : settings.every());
      tell(end);
    } finally {
      hasRead = true;
      readingSince = null;
      tell(run.counts());
    }
    if (!run.problems().isEmpty()) {
      throw run.problems().get(0);
    }
  }

  /** Delivery polls anyway, and a commit to each sink for every page would slow a busy feed. */
  private void hurry() {
    if (hurries.isOver(now())) {
      hurries.start(now(), HURRY_EVERY);
      deliver.run();
    }
  }

  /**
   * Whether a pass should wait a little, since one that began before the feed's position would have
   * to be repeated.
   */
  boolean goesFirst() {
    Instant since = readingSince;
    Duration lead =
        Collections.min(List.of(LONGEST_LEAD, BucketSchedule.retryDelay(mirror.pull().cadence())));
    return since != null
        && !Cooldown.hasPassed(since, lead, now())
        && (!hasRead
            || mirror.ledger().read(transaction -> FeedLog.in(transaction).read()).position()
                == null);
  }

  private void tell(FeedRead.End end) {
    if (end == FeedRead.End.EXPIRED) {
      log.warn(
          mirror.name() + ": the feed lost its position, so the source is reconciled in full.");
    } else if (end == FeedRead.End.REFUSED && last != end) {
      log.warn(
          mirror.name()
              + ": this account may not have the feed, so deletions wait for a pass. See why: staygone doctor");
    }
    last = end;
  }

  private void tell(OutcomeCounts round) {
    untold.add(round);
    Counts counts = Counts.of(untold);
    if (counts.applied() + counts.deleted() + counts.held() + counts.rejected() > 0
        && lines.isOver(now())) {
      log.info("%s: feed: %s".formatted(mirror.name(), counts.inWords()));
      untold = new OutcomeCounts();
      lines.start(now(), LOG_EVERY);
    }
  }

  private Instant now() {
    return engine.ledger().now();
  }
}
