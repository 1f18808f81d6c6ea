package dev.staygone.erase;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A stored ID or subject that a request may have meant. It is only suggested, and never erased or
 * logged. Exactly one of the ID and the subject is set.
 *
 * @param difference how it differs from what was typed
 */
public record NearMatch(
    String source, @Nullable String id, @Nullable String subject, String difference) {
  static final int MOST = 10;

  private static final Pattern PADDING = Pattern.compile("[ \"'“”<>]|[,;.]$|^MAILTO:");
  private static final Pattern LEADING_ZEROS = Pattern.compile("^0+(?=\\d)");

  /** Removes the differences that copying, typing or a spreadsheet introduce. */
  static String normalized(String name) {
    return LEADING_ZEROS
        .matcher(PADDING.matcher(CaseFolding.of(name).strip()).replaceAll(""))
        .replaceFirst("");
  }

  /** Whether at most this many letters were dropped, added, changed or swapped. */
  static boolean withinEdits(String one, String other, int edits) {
    if (Math.abs(one.length() - other.length()) > edits) {
      return false;
    }
    int same = 0;
    while (same < Math.min(one.length(), other.length())
        && one.charAt(same) == other.charAt(same)) {
      same++;
    }
    String a = one.substring(same);
    String b = other.substring(same);
    if (a.isEmpty() || b.isEmpty()) {
      return true;
    }
    boolean swapped =
        a.length() > 1
            && b.length() > 1
            && a.charAt(0) == b.charAt(1)
            && a.charAt(1) == b.charAt(0);
    return edits > 0
        && (withinEdits(a.substring(1), b, edits - 1)
            || withinEdits(a, b.substring(1), edits - 1)
            || withinEdits(a.substring(1), b.substring(1), edits - 1)
            || (swapped && withinEdits(a.substring(2), b.substring(2), edits - 1)));
  }

  public String inWords() {
    return "Did you mean %s “%s” in source %s? %s"
        .formatted(
            id == null ? "the subject" : "the ID", id == null ? subject : id, source, difference);
  }
}
