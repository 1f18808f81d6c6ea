package dev.staygone.content;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Joins the words that were broken at a line's end, as in "reim-/bursement". A compound such as
 * "long-/term" keeps its hyphen. The document's own spelling decides, and then common English.
 */
final class LineEndHyphens {
  /** The break may be a page's end, which is a form feed. */
  private static final Pattern BROKEN =
      Pattern.compile(
          "(?<![\\p{L}\\p{M}\\p{N}])([\\p{L}\\p{M}\\p{N}]++)([-\u2010\u00ad]) *+([\\r\\n\\f]\\s*+)"
              + "([\\p{L}\\p{M}\\p{N}]++)");

  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{M}]++(?:-[\\p{L}\\p{M}]++)*+");

  /** After these, the hyphen stands for a part that comes later: "pre- and post-war". */
  private static final Set<String> CONJUNCTIONS = Names.of("and or und oder bzw");

  /** Words that are more often the ending of another. */
  private static final Set<String> ENDINGS =
      Names.of(
          "able ability ally ance ant ate ers ing ion ions ism less ling ment ness ship ted ter");

  private final Set<String> written = new HashSet<>();

  private LineEndHyphens(String text) {
    WORD.matcher(BROKEN.matcher(text).replaceAll(" "))
        .results()
        .forEach(word -> written.add(word.group().toLowerCase(Locale.ROOT)));
  }

  static String mend(String text) {
    Matcher broken = BROKEN.matcher(text);
    return broken.find() ? broken.replaceAll(new LineEndHyphens(text)::join) : text;
  }

  private String join(MatchResult broken) {
    String left = broken.group(1);
    String right = broken.group(4);
    String pageEnds = broken.group(3).replaceAll("[^\\f]", "");
    if (broken.group(2).equals("\u00ad")) {
      return left + right + pageEnds;
    }
    return left
        + (CONJUNCTIONS.contains(right) ? "- " : isOneWord(left, right) ? "" : "-")
        + right
        + pageEnds;
  }

  private boolean isOneWord(String before, String after) {
    String left = before.toLowerCase(Locale.ROOT);
    String right = after.toLowerCase(Locale.ROOT);
    boolean capital = Character.isUpperCase(after.charAt(0));
    if ((left + right).chars().anyMatch(Character::isDigit)
        || left.length() == 1
        || (capital && !(before + after).equals((before + after).toUpperCase(Locale.ROOT)))
        || written.contains(left + "-" + right)) {
      return false;
    }
    if (isWord(left + right) || isWord((left + right).replaceFirst("(s|ed|ing|ly)$", ""))) {
      return true;
    }
    boolean compound =
        right.length() >= 3
            && !ENDINGS.contains(right)
            && isWord(right)
            && ((left.length() >= 3 && isWord(left))
                || Math.min(left.length(), right.length()) >= 5);
    return !compound;
  }

  private boolean isWord(String word) {
    return written.contains(word) || English.WORDS.has(word);
  }

  /** The built-in model's vocabulary has some 20,000 common words. It is loaded on first use. */
  private static final class English {
    static final JsonNode WORDS = load();

    private static JsonNode load() {
      try (InputStream in =
          requireNonNull(English.class.getResourceAsStream("/all-minilm-l6-v2-q-tokenizer.json"))) {
        return new ObjectMapper().readTree(in).at("/model/vocab");
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
