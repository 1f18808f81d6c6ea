package dev.staygone.sources.web;

import dev.staygone.spi.SharedRateLimit;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Gives one source's requests their turns: evenly spaced, and none while it asked us to wait. */
final class Pacer {
  /** Time that only moves forward. */
  interface Ticker {
    long nanos();

    void sleep(long nanos) throws InterruptedException;
  }

  static final Ticker SYSTEM =
      new Ticker() {
        @Override
        public long nanos() {
          return System.nanoTime();
        }

        @Override
        public void sleep(long nanos) throws InterruptedException {
          // Thread.sleep rounds to a millisecond, which would waste much of a high rate limit.
          LockSupport.parkNanos(nanos);
          if (Thread.interrupted()) {
            throw new InterruptedException();
          }
        }
      };

  /** One mistaken Retry-After must not silence a source for days. */
  static final Duration LONGEST_HOLD = Duration.ofHours(1);

  private final ReentrantLock line = new ReentrantLock(true);
  private final Ticker ticker;
  private final long start;
  private final long interval;
  private final long patience;
  private final AtomicLong heldUntil = new AtomicLong();
  private final SharedRateLimit shared;
  private final String source;
  private long nextTurn;

  Pacer(
      Duration interval, Duration patience, Ticker ticker, SharedRateLimit shared, String source) {
    this.ticker = ticker;
    this.shared = shared;
    this.source = source;
    this.start = ticker.nanos();
    this.interval = interval.toNanos();
    this.patience = patience.toNanos();
  }

  /** Waits for a turn. Returns false at once if the source is on hold for longer than we wait. */
  boolean awaitTurn() throws InterruptedException {
    line.lockInterruptibly();
    try {
      boolean given = false;
      while (!heldTooLong()) {
        if (now() < heldUntil.get()) {
          given = false;
        } else if (!given) {
          SharedRateLimit.Permit permit = shared.next(source, Duration.ofNanos(interval));
          given = permit.given();
          if (!given) {
            holdHere(permit.after());
            continue;
          }
          nextTurn = Math.max(nextTurn, now() + permit.after().toNanos());
        }
        long now = now();
        long wait = Math.max(nextTurn, heldUntil.get()) - now;
        if (wait > 0) {
          ticker.sleep(wait);
        } else if (given) {
          // Counted from now, so that idle time is never saved up for a burst.
          nextTurn = now + interval;
          return true;
        }
      }
      return false;
    } finally {
      line.unlock();
    }
  }

  /** Holds back every request, also those already waiting for their turn. */
  void hold(Duration asked) {
    Duration wait = asked.compareTo(LONGEST_HOLD) > 0 ? LONGEST_HOLD : asked;
    holdHere(wait);
    shared.hold(source, wait);
  }

  private void holdHere(Duration wait) {
    heldUntil.accumulateAndGet(now() + wait.toNanos(), Math::max);
  }

  boolean heldTooLong() {
    return heldUntil.get() - now() > patience;
  }

  private long now() {
    return ticker.nanos() - start;
  }
}
