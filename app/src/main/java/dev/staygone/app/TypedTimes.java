package dev.staygone.app;

import dev.staygone.spi.Problem;
import dev.staygone.spi.internal.Units;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.Optional;

/** Points in time as people type them. */
public final class TypedTimes {
  public static final String FORMS =
      "a date (2026-03-01), a time (2026-03-01T08:00:00Z) or an age (30d)";

  private TypedTimes() {}

  /** A date or time without a zone is in UTC, as all output is. */
  public static Instant parse(String name, String text, Instant now) {
    Optional<Duration> age = Units.duration(text);
    if (age.isPresent()) {
      return now.minus(age.get());
    }
    try {
      String typed = text.strip().toUpperCase(Locale.ROOT).replace(' ', 'T');
      if (typed.matches("\\d{4}-.*")) {
        TemporalAccessor time =
            DateTimeFormatter.ISO_DATE_TIME.parseBest(
                typed.contains("T") ? typed : typed + "T00:00", Instant::from, LocalDateTime::from);
        return time instanceof LocalDateTime local
            ? local.toInstant(ZoneOffset.UTC)
            : Instant.from(time);
      }
    } catch (DateTimeException e) {
      throw unreadable(name);
    }
    throw unreadable(name);
  }

  private static Problem unreadable(String name) {
    return Problem.badInput("The value of " + name + " is not a time.", "Give " + FORMS + ".");
  }
}
