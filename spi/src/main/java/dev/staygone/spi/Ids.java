package dev.staygone.spi;

import org.jspecify.annotations.Nullable;

/** IDs are opaque text. The few that no ledger could store exactly are refused, not altered. */
public final class Ids {
  public static final int MAX_LENGTH = 4096;

  private Ids() {}

  /** Says what is wrong with an ID, as in "the ID is empty", or returns null. */
  public static @Nullable String flaw(String id) {
    if (id.isEmpty()) {
      return "the ID is empty";
    }
    if (id.length() > MAX_LENGTH) {
      return "the ID is longer than " + MAX_LENGTH + " characters";
    }
    int plain = 0;
    while (plain < id.length()
        && id.charAt(plain) != 0
        && id.charAt(plain) < Character.MIN_SURROGATE) {
      plain++;
    }
    for (int i = plain; i < id.length(); ) {
      int point = id.codePointAt(i);
      if (point == 0) {
        return "the ID holds a NUL character";
      }
      if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
        return "the ID is not valid Unicode";
      }
      i += Character.charCount(point);
    }
    return null;
  }
}
