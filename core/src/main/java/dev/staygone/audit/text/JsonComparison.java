package dev.staygone.audit.text;

import static java.util.Objects.requireNonNullElse;

import dev.staygone.audit.text.RecordText.Match;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Compares chunks with a JSON file, of which a loader may print any part, with or without keys. */
final class JsonComparison extends StructuredComparison {
  private static final Pattern ESCAPE = Pattern.compile("\\\\(?:u(\\p{XDigit}{4})|[nrtbf]|(.))");
  private static final Pattern PATH_STEP =
      Pattern.compile("\\G\\s*[{\\[]{1,5}\\s*\"([^\"]{0,200}+)\"\\s*:");
  private static final Pattern KEY = Pattern.compile("[\"']\\s?:");

  private final String text;
  private final Rendering raw;
  private @Nullable Rendering fields;

  JsonComparison(String text, Margins margins) {
    super(margins);
    this.text = text;
    this.raw = new Rendering(text);
  }

  @Override
  public int length() {
    return raw.letters().length();
  }

  @Override
  public List<Rendering> renderings(String chunk) {
    return List.of(raw, fields());
  }

  @Override
  public Match match(String chunk) {
    if (Alignment.first(raw, chunk).fits()) {
      return Match.CURRENT;
    }
    boolean verbatim = hasFieldSyntax(chunk);
    String decoded = retyped(verbatim ? unescaped(chunk) : chunk);
    Alignment whole = Alignment.first(fields(), decoded);
    if (whole.fits()) {
      return Match.CURRENT;
    }
    // A splitter may repeat the keys that lead to the part in the chunk.
    int start = 0;
    for (Matcher step = PATH_STEP.matcher(decoded);
        step.find() && fields().has(Letters.of(step.group(1)).text()); ) {
      start = step.start();
    }
    Alignment part = start == 0 ? whole : Alignment.first(fields(), decoded.substring(start));
    return part.fits() ? Match.CURRENT : judgeDifference(part, verbatim);
  }

  @Override
  public boolean hasFieldSyntax(String chunk) {
    return KEY.matcher(chunk).find();
  }

  /** Each key and value on a line of its own. */
  private Rendering fields() {
    if (fields == null) {
      StringBuilder lines = new StringBuilder();
      List<Rendering.Span> keys = new ArrayList<>();
      int lastField = 0;
      for (int at = 0; at < text.length(); ) {
        char c = text.charAt(at);
        int end = at + 1;
        if (c == ':') {
          keys.add(new Rendering.Span(lastField, lines.length()));
        } else if (!isSyntax(c)) {
          while (end < text.length()
              && (c == '"' ? text.charAt(end) != '"' : !isSyntax(text.charAt(end)))) {
            end += text.charAt(end) == '\\' ? 2 : 1;
          }
          end = Math.min(text.length(), c == '"' ? end + 1 : end);
          lastField = lines.length();
          lines.append(retyped(unescaped(text.substring(at, end)))).append('\n');
        }
        at = end;
      }
      fields = new Rendering(lines.toString(), keys, List.of());
    }
    return fields;
  }

  private static boolean isSyntax(char c) {
    return c <= ' ' || "{}[],:\ufeff".indexOf(c) >= 0;
  }

  private static String unescaped(String json) {
    return ESCAPE
        .matcher(json)
        .replaceAll(
            escape ->
                Matcher.quoteReplacement(
                    escape.group(1) != null
                        ? String.valueOf((char) Integer.parseInt(escape.group(1), 16))
                        : requireNonNullElse(escape.group(2), " ")));
  }
}
