package dev.staygone.simulator.operations;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** The machine's clock, which can be stepped, beside the true time, which only the oracles see. */
final class WallClock extends Clock {
  private static final long START = Instant.parse("2030-01-01T00:00:00Z").toEpochMilli();

  private long elapsed;
  private long offset;
  private long steppedBack;
  private long lastStep = -1;

  /** The true time, in milliseconds since the run began. */
  long elapsed() {
    return elapsed;
  }

  /** Moves on a little, so that no two events have the same time. */
  long tick() {
    return ++elapsed;
  }

  void pass(Duration time) {
    elapsed += time.toMillis();
  }

  void step(Duration by) {
    offset += by.toMillis();
    steppedBack += Math.max(0, -by.toMillis());
    lastStep = elapsed;
  }

  /** The sum of all its steps back, in milliseconds. */
  long steppedBack() {
    return steppedBack;
  }

  boolean wasStepped() {
    return lastStep >= 0;
  }

  /** The true time of a reading, for a clock that was never stepped. */
  long elapsedAt(Instant reading) {
    return reading.toEpochMilli() - START;
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(START + elapsed + offset);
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
