package dev.staygone.sources.postgres;

import dev.staygone.spi.Problem;
import java.time.Duration;

/** Exponential backoff for polling the server, with a deadline. */
final class PollBackoff {
  private static final long LONGEST_PAUSE_MILLIS = 100;

  private final long end;
  private long millis = 1;

  PollBackoff(Duration limit) {
    end = System.nanoTime() + limit.toNanos();
  }

  /** Sleeps a little longer than last time. Returns false once the limit has passed. */
  boolean pause() {
    if (System.nanoTime() - end > 0) {
      return false;
    }
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw Problem.interrupted();
    }
    millis = Math.min(2 * millis, LONGEST_PAUSE_MILLIS);
    return true;
  }
}
