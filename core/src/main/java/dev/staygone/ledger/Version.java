package dev.staygone.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A pulled source's own version of a record, such as a revision or an ETag. Empty means none. */
public record Version(String text) {
  public static final Version NONE = new Version("");

  /** Marks a record that must be fetched again, also where a listing has no versions. */
  public static final Version OUTDATED = new Version("(outdated)");

  private static final Pattern INTEGER = Pattern.compile("-?\\d{1,19}");

  /** A zero byte ends a version in a packed block, so none may hold one. */
  public static Version of(@Nullable String text) {
    return text == null ? NONE : new Version(text.replace('\0', '\uFFFD'));
  }

  public static Version of(byte[] bytes) {
    return bytes.length == 0 ? NONE : new Version(new String(bytes, UTF_8));
  }

  public byte[] bytes() {
    return text.getBytes(UTF_8);
  }

  public boolean isKnown() {
    return !text.isEmpty();
  }

  boolean isBelow(Version other) {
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
