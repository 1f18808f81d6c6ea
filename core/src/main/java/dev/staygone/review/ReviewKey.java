package dev.staygone.review;

import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.internal.EnumNames;
import java.util.regex.Pattern;

/**
 * Names one review item, as in {@code hold:catalog:17}. It has no record ID, so it is safe in
 * alerts and logs.
 *
 * @param place a number, a record's key, or empty, depending on the kind
 */
public record ReviewKey(Kind kind, String source, String place) {
  private static final Pattern FORM =
      Pattern.compile(
          "(pause):([^:]+)()|(halt|hold):([^:]+):(\\d{1,14})|(unknown|dead_letter):([^:]+):([0-9a-f]{32})");

  /** The kinds of review item, the most urgent first. */
  public enum Kind {
    HALT,
    PAUSE,
    HOLD,
    /** A record about which the source keeps giving no usable answer. */
    UNKNOWN,
    DEAD_LETTER
  }

  public static ReviewKey parse(String text) {
    if (!FORM.matcher(text).matches()) {
      throw Problem.badInput(
          "That is not a review key, such as hold:catalog:17.",
          "Copy one from: staygone review list");
    }
    String[] parts = text.split(":", -1);
    return new ReviewKey(
        EnumNames.parse(Kind.class, parts[0]).orElseThrow(),
        parts[1],
        parts.length > 2 ? parts[2] : "");
  }

  long number() {
    return Long.parseLong(place);
  }

  Hash recordKey() {
    return Hash.parse(place).orElseThrow();
  }

  @Override
  public String toString() {
    return EnumNames.of(kind) + ":" + source + (place.isEmpty() ? "" : ":" + place);
  }
}
