package dev.staygone.content;

import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Cuts text into chunks, dropping only the white space between them.
 *
 * <p>Among equally good places to cut, it picks the one where the preceding text has the highest
 * hash. Cuts therefore depend on content and not on position, so an edit changes only nearby
 * chunks.
 */
final class Chunker {
  /** Small embedding models read about this many words, and silently ignore the rest. */
  static final int MAX_WORDS = 90;

  static final int MAX_CHARS = 1000;

  /**
   * True for ASCII letters and digits. A table avoids the branch mispredictions of range checks.
   */
  private static final boolean[] PLAIN = new boolean[128];

  static {
    for (char c = 0; c < PLAIN.length; c++) {
      PLAIN[c] = Character.isLetterOrDigit(c);
    }
  }

  /** Places to cut, worst first. An early one would leave a chunk less than a third full. */
  private enum Cut {
    NONE,
    LETTER,
    PUNCTUATION,
    EARLY_WORD,
    WORD,
    EARLY_SENTENCE,
    LINE,
    SENTENCE,
    PARAGRAPH;

    @SuppressWarnings("EnumOrdinal") // compareTo also checks classes, which slows this loop.
    boolean isBetterThan(Cut other) {
      return ordinal() > other.ordinal();
    }

    Cut early() {
      return switch (this) {
        case PARAGRAPH, SENTENCE -> EARLY_SENTENCE;
        case LINE, WORD -> EARLY_WORD;
        default -> NONE;
      };
    }
  }

  /** One character more than fits, to see whether a full chunk would end in mid-word. */
  private final char[] window;

  private final int maxWords;
  private final int maxChars;
  private int filled;

  private Chunker(int maxWords, int length) {
    this.maxWords = maxWords;
    this.maxChars = charactersFor(maxWords);
    window = new char[Math.min(length, maxChars) + 1];
  }

  static int charactersFor(int words) {
    return words * MAX_CHARS / MAX_WORDS;
  }

  static List<String> chunk(String text, int maxWords) {
    int end = text.length();
    while (end > 0 && isSpace(text.charAt(end - 1))) {
      end--;
    }
    if (text.length() <= charactersFor(maxWords) && isOneChunk(text, end, maxWords)) {
      return List.of(text.substring(0, end));
    }
    return new Chunker(maxWords, text.length()).cut(new StringReader(text));
  }

  static List<String> chunk(Reader text, int maxWords) {
    return new Chunker(maxWords, Integer.MAX_VALUE).cut(text);
  }

  /** How many of a chunk's words this line uses up: its own, or more if it is long for them. */
  static int weight(String line) {
    int words = 0;
    for (int at = 0; at < line.length(); at++) {
      words += startsWord(line, at) && line.charAt(at) != '|' ? 1 : 0;
    }
    return Math.max(words, (int) ((line.length() + 1L) * MAX_WORDS / MAX_CHARS) + 1);
  }

  /** The last whole words of a text, up to this many and within their share of characters. */
  static String lastWords(String text, int most) {
    int from = text.length();
    int first = Math.max(0, text.length() - charactersFor(most) + 1);
    for (int at = text.length() - 1, words = 0; at >= first && words < most; at--) {
      if (startsWord(text, at)) {
        from = at;
        words++;
      }
    }
    return text.substring(from);
  }

  private static boolean startsWord(String text, int at) {
    char c = text.charAt(at);
    return !isSpace(c) && (at == 0 || isSpace(text.charAt(at - 1)) || isUnspaced(c));
  }

  /** A fast path: most rows of a table are short enough to need no cut. */
  private static boolean isOneChunk(String text, int length, int maxWords) {
    if (length == 0 || isSpace(text.charAt(0))) {
      return false;
    }
    int words = 1;
    for (int at = 1; at < length; at++) {
      char c = text.charAt(at);
      words += (c <= ' ' || c > '~') && (isSpace(c) || isUnspaced(c)) ? 1 : 0;
    }
    return words <= maxWords;
  }

  private List<String> cut(Reader text) {
    List<String> chunks = new ArrayList<>();
    while (fill(text)) {
      int end = 0;
      if (!isSpace(window[0])) {
        end = nextCut();
        while (isSpace(window[end - 1])) {
          end--;
        }
        chunks.add(new String(window, 0, end));
      }
      while (end < filled && isSpace(window[end])) {
        end++;
      }
      filled -= end;
      System.arraycopy(window, end, window, 0, filled);
    }
    return Collections.unmodifiableList(chunks);
  }

  private boolean fill(Reader text) {
    try {
      for (int count = 0; count >= 0 && filled < window.length; filled += Math.max(count, 0)) {
        count = text.read(window, filled, window.length - filled);
      }
      return filled > 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private int nextCut() {
    Cut best = Cut.NONE;
    int bestAt = maxChars - (filled > maxChars && isLowSurrogate(maxChars) ? 1 : 0);
    int bestHash = 0;
    int hash = 0;
    int words = 1;
    for (int at = 1, next; at < filled; at = next + 1) {
      hash = roll(hash, window[at - 1]);
      // Skip the rest of an ASCII word, since a cut within it cannot beat the best so far.
      if (best.isBetterThan(Cut.LETTER) && isPlain(window[at - 1])) {
        while (at < filled && isPlain(window[at])) {
          hash = roll(hash, window[at++]);
        }
        if (at == filled) {
          break;
        }
      }
      next = at;
      while (next < filled && isSpace(window[next])) {
        next++;
      }
      if (next == filled && filled <= maxChars) {
        break;
      }
      boolean early = words < maxWords / 3 && at < maxChars / 3;
      Cut cut = next > at ? acrossSpace(at, next) : withinWord(at);
      cut = early ? cut.early() : cut;
      if (cut.isBetterThan(best)
          || (cut == best && cut != Cut.NONE && (early || hash >= bestHash))) {
        best = cut;
        bestAt = at;
        bestHash = hash;
      }
      if ((next > at || isUnspaced(window[at])) && ++words > maxWords) {
        return bestAt;
      }
    }
    return filled <= maxChars ? filled : bestAt;
  }

  /** A rolling hash. Each shift pushes older characters out, so only the last sixteen count. */
  private static int roll(int hash, char c) {
    return (hash << 2) + c * 0x9E3779B1;
  }

  private Cut acrossSpace(int from, int to) {
    if (to == from + 1 && window[from] == ' ' && isPlain(window[from - 1])) {
      return Cut.WORD;
    }
    int breaks = 0;
    for (int i = from; i < to; i++) {
      breaks +=
          switch (window[i]) {
            case '\f', '\u2029' -> 2;
            case '\r', '\u2028' -> 1;
            case '\n' -> window[i - 1] == '\r' ? 0 : 1;
            default -> 0;
          };
    }
    if (breaks > 1) {
      return Cut.PARAGRAPH;
    }
    // A period before a lower-case letter ends an abbreviation, as in "e.g. this".
    if (follows(from, ".!?…。！？।؟") && (to == filled || !Character.isLowerCase(window[to]))) {
      return Cut.SENTENCE;
    }
    return breaks == 1 ? Cut.LINE : Cut.WORD;
  }

  private Cut withinWord(int at) {
    if (isLowSurrogate(at)
        || !Character.isLetterOrDigit(Character.codePointAt(window, at, filled))) {
      return Cut.NONE;
    }
    if (Character.isLetterOrDigit(Character.codePointBefore(window, at))) {
      return Cut.LETTER;
    }
    if (follows(at, "。！？")) {
      return Cut.SENTENCE;
    }
    int before = Character.getType(window[at - 1]);
    return before == Character.NON_SPACING_MARK || before == Character.COMBINING_SPACING_MARK
        ? Cut.LETTER
        : Cut.PUNCTUATION;
  }

  /** Whether one of these marks comes just before, ignoring a closing quote or bracket. */
  private boolean follows(int at, String marks) {
    int last = at > 1 && "\"')]”’»」』）".indexOf(window[at - 1]) >= 0 ? at - 2 : at - 1;
    return marks.indexOf(window[last]) >= 0;
  }

  private boolean isLowSurrogate(int at) {
    return Character.isLowSurrogate(window[at]);
  }

  /** Chinese and Japanese have no spaces, so each character counts as a word. */
  private static boolean isUnspaced(char c) {
    return c >= '\u3041' && c <= '\u9fff' && Character.isLetter(c);
  }

  private static boolean isSpace(char c) {
    return c == ' '
        || ((c < ' ' || c > '~') && (Character.isWhitespace(c) || Character.isSpaceChar(c)));
  }

  private static boolean isPlain(char c) {
    return c < PLAIN.length && PLAIN[c];
  }
}
