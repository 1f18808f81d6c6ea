package dev.staygone.sources.http;

import static java.util.Objects.requireNonNullElse;

import dev.staygone.spi.Problem;
import dev.staygone.spi.Settings;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Formats and parses a service's times, by {@code time_format} and {@code time_zone}. */
final class TimeFormat {
  private static final Pattern UNIX = Pattern.compile("(\\d{1,14})(\\.\\d+)?");

  /**
   * Numbers from here on are milliseconds. As seconds this is the year 5138, and as milliseconds
   * 1973.
   */
  private static final long FIRST_MILLIS = 100_000_000_000L;

  /** ISO-8601 as services really write it: T or a space, and an offset in any form or none. */
  private static final DateTimeFormatter ISO =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .appendPattern("[['T'][ ]")
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .appendPattern("[ ][XXX][X]]")
          .toFormatter(Locale.ROOT);

  private final ZoneId zone;
  private final Function<Instant, String> writer;
  private final List<DateTimeFormatter> readers = new ArrayList<>();

  TimeFormat(Settings section) {
    zone = zone(section);
    String format = section.get(HttpOptions.TIME_FORMAT).strip();
    writer =
        switch (format.toLowerCase(Locale.ROOT)) {
          case "iso" -> time -> local(DateTimeFormatter.ISO_OFFSET_DATE_TIME, time);
          case "unix" -> time -> String.valueOf(time.getEpochSecond());
          case "unix_ms" -> time -> String.valueOf(time.toEpochMilli());
          default -> {
            DateTimeFormatter pattern = pattern(section, format);
            readers.add(pattern);
            yield time -> local(pattern, time);
          }
        };
    readers.addAll(List.of(ISO, DateTimeFormatter.RFC_1123_DATE_TIME));
  }

  /** Formats a cursor. Any rounding is downwards. */
  String write(Instant time) {
    return writer.apply(time);
  }

  /** Parses an item's time, which may have a different format from the cursor. */
  Optional<Instant> read(String text) {
    return readers.stream()
        .flatMap(format -> parse(format, text.strip()).stream())
        .findFirst()
        .or(() -> unix(text.strip()));
  }

  private String local(DateTimeFormatter format, Instant time) {
    ZonedDateTime local = time.truncatedTo(ChronoUnit.SECONDS).atZone(zone);
    // When clocks go back, an hour occurs twice. Start earlier, in case the service picks the
    // second.
    ZoneOffsetTransition repeated = zone.getRules().getTransition(local.toLocalDateTime());
    return format.format(repeated == null ? local : local.minus(repeated.getDuration().abs()));
  }

  private Optional<Instant> parse(DateTimeFormatter format, String text) {
    try {
      TemporalAccessor parsed = format.parse(text);
      LocalTime time =
          requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT);
      ZoneId in = requireNonNullElse(parsed.query(TemporalQueries.zone()), zone);
      return Optional.of(ZonedDateTime.of(LocalDate.from(parsed), time, in).toInstant());
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  private static Optional<Instant> unix(String text) {
    return Optional.of(UNIX.matcher(text))
        .filter(Matcher::matches)
        .map(number -> Long.parseLong(number.group(1)))
        .map(
            count ->
                count < FIRST_MILLIS ? Instant.ofEpochSecond(count) : Instant.ofEpochMilli(count));
  }

  private static ZoneId zone(Settings section) {
    try {
      return ZoneId.of(section.get(HttpOptions.TIME_ZONE).strip()).normalized();
    } catch (DateTimeException e) {
      throw section.wrong(
          "time_zone",
          "is not a known time zone",
          "Write it as in time_zone: America/Chicago, or as \"-06:00\".");
    }
  }

  /**
   * Checks that the pattern can parse what it formats, since a wrong one would silently skip edits.
   */
  private static DateTimeFormatter pattern(Settings section, String text) {
    Problem wrong =
        section.wrong(
            "time_format",
            "must be iso, unix, unix_ms or a pattern that gives a whole date",
            "Write it as in time_format: \"yyyy-MM-dd HH:mm\", and mind the letter case.");
    ZonedDateTime sample = ZonedDateTime.of(2021, 11, 23, 15, 47, 0, 0, ZoneOffset.UTC);
    DateTimeFormatter pattern;
    TemporalAccessor back;
    try {
      pattern = DateTimeFormatter.ofPattern(text, Locale.US);
      back = pattern.parse(pattern.format(sample));
    } catch (IllegalArgumentException | DateTimeException e) {
      throw wrong;
    }
    boolean halfDays =
        back.isSupported(ChronoField.HOUR_OF_AMPM) && !back.isSupported(ChronoField.HOUR_OF_DAY);
    if (halfDays || !sample.toLocalDate().equals(back.query(TemporalQueries.localDate()))) {
      throw wrong;
    }
    if (back.query(TemporalQueries.zone()) == null && !section.has("time_zone")) {
      throw section.wrong(
          "time_zone",
          "is missing, and time_format writes no zone",
          "Add the zone in which the service reads times, as in time_zone: UTC");
    }
    return pattern;
  }
}
