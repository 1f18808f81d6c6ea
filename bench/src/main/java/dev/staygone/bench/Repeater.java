package dev.staygone.bench;

import java.util.LongSummaryStatistics;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/** Does something ten times a second on a thread of its own, and times each round. */
final class Repeater {
  private final AtomicBoolean running = new AtomicBoolean(true);
  private final CompletableFuture<LongSummaryStatistics> millis;

  Repeater(Runnable round) {
    millis = CompletableFuture.supplyAsync(() -> repeat(round), work -> new Thread(work).start());
  }

  private LongSummaryStatistics repeat(Runnable round) {
    LongSummaryStatistics times = new LongSummaryStatistics();
    do {
      long start = System.nanoTime();
      round.run();
      times.accept(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
    } while (running.get());
    return times;
  }

  /** Returns the rounds' milliseconds, or throws what a round threw. */
  LongSummaryStatistics stop() {
    running.set(false);
    return millis.join();
  }
}
