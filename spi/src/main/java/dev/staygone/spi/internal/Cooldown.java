package dev.staygone.spi.internal;

import java.time.Duration;
import java.time.Instant;

/**
 * A rest on the wall clock, which can step back. A rest that seems to begin in the future is over,
 * so such a step delays nothing.
 */
public final class Cooldown {
  private record Period(Instant began, Duration length) {}

  private volatile Period period = new Period(Instant.EPOCH, Duration.ZERO);

  public static boolean hasPassed(Instant began, Duration length, Instant now) {
    return now.isBefore(began) || !now.isBefore(began.plus(length));
  }

  public void start(Instant now, Duration length) {
    period = new Period(now, length);
  }

  /** One that was never started is over. */
  public boolean isOver(Instant now) {
    Period current = period;
    return hasPassed(current.began(), current.length(), now);
  }
}
