package dev.staygone.app.api;

import dev.staygone.spi.Problem;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Limits how many requests run at once and how many wait, and rejects the rest. */
final class Bulkhead {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

  private final int places;
  private final Semaphore inside;
  private final Semaphore working;

  Bulkhead(int working, int waiting) {
    this.places = working + waiting;
    this.inside = new Semaphore(places, true);
    this.working = new Semaphore(working, true);
  }

  <T> T pass(Supplier<T> work) {
    return pass(work, () -> {});
  }

  /**
   * The second step runs after the work's permit is released, but still counts as a waiting
   * request.
   */
  <T> T pass(Supplier<T> work, Runnable afterwards) {
    take(inside, Duration.ZERO);
    try {
      take(working, LONGEST_WAIT);
      T result;
      try {
        result = work.get();
      } finally {
        working.release();
      }
      afterwards.run();
      return result;
    } finally {
      inside.release();
    }
  }

  /** Rejects new requests, and waits for the accepted ones to end. */
  void drain(Duration longest) throws InterruptedException {
    boolean unused = inside.tryAcquire(places, longest.toMillis(), TimeUnit.MILLISECONDS);
  }

  private static void take(Semaphore permits, Duration wait) {
    try {
      if (!permits.tryAcquire(wait.toMillis(), TimeUnit.MILLISECONDS)) {
        throw ApiError.busy();
      }
    } catch (InterruptedException e) {
      throw Problem.interrupted();
    }
  }
}
