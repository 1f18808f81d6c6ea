package dev.staygone.guard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.staygone.spi.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Fills the guard's SQL templates, and quotes what goes into them. */
final class SqlText {
  /**
   * The settings that shape a value's text. An ID or a held cell must not depend on its writer's.
   */
  static final List<String> TEXT_SETTINGS =
      List.of(
          "timezone = 'UTC'",
          "datestyle = 'ISO'",
          "intervalstyle = 'postgres'",
          "extra_float_digits = 3",
          "bytea_output = 'hex'",
          "lc_monetary = 'C'");

  /** The same, as clauses of a function. */
  static final String TEXT_CLAUSES =
      TEXT_SETTINGS.stream().map(one -> "set " + one).collect(Collectors.joining(" "));

  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{(\\w+)}");
  private static final Pattern QUOTE_TAG = Pattern.compile("\\$(guard|body|q)\\$");

  private SqlText() {}

  static String template(String name) {
    try (InputStream in = requireNonNull(SqlText.class.getResourceAsStream(name))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Replaces each <code>${name}</code>. The values are SQL, and are not searched again. */
  static String fill(String template, Map<String, String> values) {
    return PLACEHOLDER
        .matcher(template)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    requireNonNull(values.get(found.group(1)), found.group())));
  }

  static String name(String identifier) {
    return '"' + checked(identifier).replace("\"", "\"\"") + '"';
  }

  /** A string that means the same under any standard_conforming_strings. */
  static String literal(String text) {
    String quoted = "'" + checked(text).replace("'", "''") + "'";
    return text.contains("\\") ? "E" + quoted.replace("\\", "\\\\") : quoted;
  }

  /** Refuses what would end a function's body, whatever quotes are around it. */
  static String checked(String text) {
    if (QUOTE_TAG.matcher(text).find() || text.indexOf(0) >= 0) {
      throw Problem.badInput(
          "A name in the config or the table contains $guard$, $body$ or $q$, which the guard's SQL uses as quotes.",
          "Rename it.");
    }
    return text;
  }
}
