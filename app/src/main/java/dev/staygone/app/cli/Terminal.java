package dev.staygone.app.cli;

import static java.util.stream.Collectors.joining;

import dev.staygone.spi.Advice;
import dev.staygone.spi.internal.EnumNames;
import dev.staygone.spi.internal.Units;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Text for a terminal. IDs and content come from outside, so their control characters are shown,
 * not obeyed.
 */
final class Terminal {
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069]");

  private final PrintWriter out;

  Terminal(PrintWriter out) {
    this.out = out;
  }

  /** Joins the parts with nothing between. */
  void line(@Nullable Object... parts) {
    StringBuilder line = new StringBuilder();
    for (Object part : parts) {
      line.append(text(part));
    }
    out.println(
        CONTROL
            .matcher(line)
            .replaceAll(control -> "\\\\u%04x".formatted((int) control.group().charAt(0))));
  }

  /** One labelled fact, indented under a heading. */
  void fact(String label, @Nullable Object... parts) {
    line("  ", pad(label, 16), " ", Stream.of(parts).map(Terminal::text).collect(joining()));
  }

  void advice(String label, Advice advice) {
    line(label, ": ", advice.cause());
    line("  ", advice.nextStep());
  }

  /** Prints each row, or says that there is none. */
  <T> void rows(Stream<T> rows, String none, Consumer<T> row) {
    AtomicBoolean any = new AtomicBoolean();
    rows.forEachOrdered(
        one -> {
          any.set(true);
          row.accept(one);
        });
    if (!any.get()) {
      line(none);
    }
  }

  static String pad(@Nullable Object part, int width) {
    String text = text(part);
    return text + " ".repeat(Math.max(0, width - text.length()));
  }

  /** One line of at most this many characters. */
  static String excerpt(String text, int length) {
    String flat = text.strip().replaceAll("\\s+", " ");
    return flat.codePointCount(0, flat.length()) <= length
        ? flat
        : flat.substring(0, flat.offsetByCodePoints(0, length - 3)) + "...";
  }

  static String text(@Nullable Object part) {
    if (part instanceof Enum<?> constant) {
      return EnumNames.of(constant);
    }
    if (part instanceof Instant time) {
      return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }
    if (part instanceof Duration duration) {
      return Units.format(duration);
    }
    return part == null ? "none" : part.toString();
  }
}
