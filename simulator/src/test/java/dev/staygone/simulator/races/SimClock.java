package dev.staygone.simulator.races;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** Moves with every step, so that its readings also put the steps in order. */
public final class SimClock extends Clock {
  private static final long START = Instant.parse("2030-01-01T00:00:00Z").toEpochMilli();

  private long now = START;

  long advance(long millis) {
    now += millis;
    return now;
  }

  long elapsed() {
    return now - START;
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(now);
  }

  @Override
  public ZoneId getZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public Clock withZone(ZoneId zone) {
    return this;
  }
}
