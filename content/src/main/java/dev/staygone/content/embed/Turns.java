package dev.staygone.content.embed;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Spaces requests evenly, and holds them all back while the service has asked us to wait. */
final class Turns {
  /** One mistaken Retry-After must not stop embedding for days. */
  private static final Duration LONGEST_HOLD = Duration.ofHours(1);

  private final long interval;
  private final long start = System.nanoTime();
  private long nextTurn;
  private long heldUntil;

  Turns(Duration interval) {
    this.interval = interval.toNanos();
  }

  /** Returns false at once if the hold, or the wait for a turn, is longer than the caller bears. */
  boolean await(Duration longestHold, Duration longestWait) throws InterruptedException {
    long turn;
    synchronized (this) {
      long now = now();
      turn = Math.max(now, Math.max(nextTurn, heldUntil));
      if (heldUntil - now > longestHold.toNanos() || turn - now > longestWait.toNanos()) {
        return false;
      }
      nextTurn = turn + interval;
    }
    while (now() < turn) {
      TimeUnit.NANOSECONDS.sleep(turn - now());
    }
    return true;
  }

  synchronized void hold(Duration asked) {
    heldUntil =
        Math.max(heldUntil, now() + Collections.min(List.of(asked, LONGEST_HOLD)).toNanos());
  }

  private long now() {
    return System.nanoTime() - start;
  }
}
