package dev.staygone.spi;

import java.time.Duration;
import java.time.Instant;

/**
 * A rest on the wall clock, which can step back. A rest that seems to begin in the future is over,
 * so such a step delays nothing.
 */
public final class Timer {
  private record Rest(Instant began, Duration length) {}

  private volatile Rest rest = new Rest(Instant.EPOCH, Duration.ZERO);

  public static boolean hasPassed(Instant began, Duration length, Instant now) {
    return now.isBefore(began) || !now.isBefore(began.plus(length));
  }

  public void start(Instant now, Duration length) {
    rest = new Rest(now, length);
  }

  /** One that was never started is over. */
  public boolean isOver(Instant now) {
    Rest current = rest;
    return hasPassed(current.began(), current.length(), now);
  }
}
