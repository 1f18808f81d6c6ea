package dev.staygone.app.console;

import dev.staygone.spi.internal.EnumNames;
import dev.staygone.spi.internal.Units;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** Formats numbers and times for the pages. */
public final class DisplayFormat {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private DisplayFormat() {}

  public static String number(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  public static String count(long number, String noun) {
    return number(number) + " " + noun + (number == 1 ? "" : "s");
  }

  public static String time(Instant time) {
    return TIME.format(time);
  }

  /** Reformats the ISO timestamps inside a message, to match the other times on the page. */
  public static String withTimes(String sentence) {
    return sentence.replaceAll("(\\d{4}-\\d\\d-\\d\\d)T(\\d\\d:\\d\\d:\\d\\d)Z", "$1 $2 UTC");
  }

  public static String span(Duration duration) {
    Duration positive = duration.isNegative() ? Duration.ZERO : duration;
    return Units.format(
        positive.truncatedTo(positive.toMinutes() >= 10 ? ChronoUnit.MINUTES : ChronoUnit.SECONDS));
  }

  public static String of(Enum<?> constant) {
    return spaced(EnumNames.of(constant));
  }

  public static String spaced(String name) {
    return name.replace('_', ' ');
  }

  public static String excerpt(String text, int length) {
    return text.codePointCount(0, text.length()) <= length
        ? text
        : text.substring(0, text.offsetByCodePoints(0, length)) + "…";
  }

  /** From 0 to 100. */
  public static long percent(double part, double whole) {
    return whole <= 0 ? 0 : Math.max(0, Math.min(100, Math.round(100 * part / whole)));
  }
}
