package dev.staygone.app.api;

import dev.staygone.spi.Problem;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Lets a few requests work at once and some more wait, and turns the rest away. */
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

  /** What comes after the work keeps the request inside, and lets the next one start. */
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

  /** Lets no one else in, and waits for those inside. */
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
