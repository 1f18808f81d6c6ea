package dev.staygone.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A pulled source's own version of a record, such as a revision or an ETag. Empty means none. */
public record SourceVersion(String text) {
  public static final SourceVersion NONE = new SourceVersion("");

  /** Marks a record that must be fetched again, also where a listing has no versions. */
  public static final SourceVersion OUTDATED = new SourceVersion("(outdated)");

  private static final Pattern INTEGER = Pattern.compile("-?\\d{1,19}");

  /** A zero byte ends a version in a packed block, so none may hold one. */
  public static SourceVersion of(@Nullable String text) {
    return text == null ? NONE : new SourceVersion(text.replace('\0', '\uFFFD'));
  }

  public static SourceVersion of(byte[] bytes) {
    return bytes.length == 0 ? NONE : new SourceVersion(new String(bytes, UTF_8));
  }

  public byte[] bytes() {
    return text.getBytes(UTF_8);
  }

  public boolean isKnown() {
    return !text.isEmpty();
  }

  boolean isBelow(SourceVersion other) {
    Long mine = asLong();
    Long theirs = other.asLong();
    return mine != null && theirs != null && mine < theirs;
  }

  @Nullable Long asLong() {
    try {
      return INTEGER.matcher(text).matches() ? Long.valueOf(text) : null;
    } catch (NumberFormatException pastSixtyFourBits) {
      return null;
    }
  }
}
