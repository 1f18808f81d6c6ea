package dev.staygone.sources.rows;

import dev.staygone.spi.Advice;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Matches values against the marks of {@code gone_when}, and recognises fields that look like such
 * marks.
 */
public final class DeletionMarks {
  /** The mark that matches any value that is set. */
  public static final String ANY = "*";

  private static final Set<String> TRUE = Set.of("true", "t", "yes", "y", "1", "1.0");
  private static final Set<String> FALSE = Set.of("false", "f", "no", "n", "0", "0.0");

  /** How databases, spreadsheets and data frames write that there is no value. */
  private static final Set<String> NOTHING =
      Set.of(
          "",
          "null",
          "(null)",
          "\\n",
          "nil",
          "none",
          "nan",
          "nat",
          "na",
          "n/a",
          "#n/a",
          "<na>",
          "-",
          "[]",
          "{}",
          "infinity",
          "-infinity");

  /** The dates that mean "never" in a column that cannot be null. */
  private static final Pattern NEVER =
      Pattern.compile("(0000-00-00|0001-01-01|1969-12-31|1970-01-01|9999-12-31)([ t].*)?");

  private static final Pattern FLAG =
      Pattern.compile(
          "(is|was|date|time|fivetran|sdc|abcdc)?(soft)?"
              + "(deleted|trashed|intrash|archived|removed|discarded|deletion|delete|del)"
              + "(at|on|date|time|timestamp|ts|utc|atutc|flag|flg)?");

  private static final Pattern STATUS =
      Pattern.compile("(post|page|record|lifecycle)?(status|state)");
  private static final Set<String> REMOVED =
      Set.of("deleted", "trash", "trashed", "removed", "archived");

  private DeletionMarks() {}

  /** Whether a field's value is this mark. Letter case and padding make no difference. */
  public static boolean matches(String mark, String value) {
    String found = fold(value);
    return switch (fold(mark)) {
      case ANY ->
          !NOTHING.contains(found) && !FALSE.contains(found) && !NEVER.matcher(found).matches();
      case "true" -> TRUE.contains(found);
      case "false" -> FALSE.contains(found);
      default -> found.equals(fold(mark));
    };
  }

  /**
   * Whether the name alone says that the field marks deleted records, as {@code deleted_at} does.
   */
  public static boolean isFlag(String field) {
    return FLAG.matcher(letters(field)).matches();
  }

  public static boolean isStatus(String field) {
    return STATUS.matcher(letters(field)).matches();
  }

  /** Returns the normalised status if it means deleted, as "Trashed" does. */
  public static Optional<String> removalIn(@Nullable String status) {
    return Optional.ofNullable(status).map(DeletionMarks::fold).filter(REMOVED::contains);
  }

  /**
   * The warning for a field that seems to mark deleted records, but that the config does not map.
   */
  public static Advice unmapped(String field, String mark) {
    String key = field.matches("[\\w/]+") ? field : '"' + field + '"';
    return new Advice(
        "The field '%s' seems to mark deleted records, and gone_when does not name it. They are mirrored as live."
            .formatted(field),
        "Add gone_when: {%s: \"%s\"}. If it marks no deletion, add gone_when: {%1$s: []}"
            .formatted(key, mark));
  }

  private static String fold(String value) {
    return FieldNames.fold(value);
  }

  private static String letters(String name) {
    return fold(name).replaceAll("[\\s_.-]", "");
  }
}
