package dev.staygone.erase;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.spi.Problem;
import java.util.List;

/**
 * A text to look for, whatever its case and spacing. Where the spaces fall differently, as in a
 * phone number, it must stand as whole words: "Anna" is not in "an nation".
 */
final class Phrase {
  private static final int LONGEST = 1000;
  private static final int PIECE = 1 << 16;
  private static final char SPACED = ' ';
  private static final char JOINED = '+';

  private final String letters;
  private final String spacing;

  /** How well a text matches the phrase, from weakest to strongest. */
  enum Fit {
    NONE,
    WITHIN_A_WORD,
    WHOLE;

    Fit or(Fit other) {
      return compareTo(other) >= 0 ? this : other;
    }
  }

  Phrase(String text) {
    Window typed = new Window();
    if (text.length() <= LONGEST) {
      typed.add(text);
    }
    if (typed.letters.length() < 2) {
      throw Problem.badInput(
          "The text to look for must have from 2 to " + LONGEST + " characters.",
          "Give a name, an address or a number.");
    }
    letters = typed.letters.toString();
    spacing = typed.spacing.substring(1);
  }

  Fit in(String text) {
    return in(List.of(text));
  }

  /** Reads chunks as one text, with a space between each two. */
  Fit in(List<String> chunks) {
    Search search = new Search();
    for (String chunk : chunks) {
      for (int from = 0, to; from < chunk.length() && search.fit != Fit.WHOLE; from = to) {
        to = Math.min(chunk.length(), from + PIECE);
        to += to < chunk.length() && Character.isLowSurrogate(chunk.charAt(to)) ? 1 : 0;
        search.add(chunk.substring(from, to));
      }
      search.window.spaced = true;
    }
    return search.end();
  }

  /** Reads the bytes as UTF-8, replacing invalid sequences. */
  Fit in(byte[] bytes) {
    Search search = new Search();
    for (int from = 0, to; from < bytes.length && search.fit != Fit.WHOLE; from = to) {
      to = Math.min(bytes.length, from + PIECE);
      for (int most = Math.min(bytes.length, to + 3); to < most && (bytes[to] & 0xc0) == 0x80; ) {
        to++;
      }
      search.add(new String(bytes, from, to - from, UTF_8));
    }
    return search.end();
  }

  /** Folded text without its spaces, and for each letter whether a space came before it. */
  private static final class Window {
    final StringBuilder letters = new StringBuilder();
    final StringBuilder spacing = new StringBuilder();
    boolean spaced = true;

    void add(String text) {
      String folded = CaseFolding.of(text);
      for (int at = 0; at < folded.length(); at++) {
        char c = folded.charAt(at);
        if (c != ' ') {
          letters.append(c);
          spacing.append(spaced ? SPACED : JOINED);
        }
        spaced = c == ' ';
      }
    }

    boolean isEdge(int at) {
      return at == 0
          || at == letters.length()
          || spacing.charAt(at) == SPACED
          || !joins(letters.charAt(at - 1))
          || !joins(letters.charAt(at));
    }

    /** Chinese and Japanese have no spaces, so a word may end anywhere. */
    private static boolean joins(char c) {
      return (Character.isLetterOrDigit(c) || isAccent(c)) && (c < '\u3041' || c > '\u9fff');
    }

    static boolean isAccent(char c) {
      return Character.getType(c) == Character.NON_SPACING_MARK;
    }
  }

  /**
   * A search over pieces of text. It keeps only enough of the previous piece for a match to span
   * two.
   */
  private final class Search {
    final Window window = new Window();
    Fit fit = Fit.NONE;
    private int from;

    void add(String piece) {
      window.add(piece);
      // A match at the very end is judged with the next piece, which shows whether the word ends
      // there.
      look(window.letters.length() - 1);
      int done = window.letters.length() - letters.length() - 1;
      if (done > 0) {
        window.letters.delete(0, done);
        window.spacing.delete(0, done);
        from = 1;
      }
    }

    Fit end() {
      look(window.letters.length());
      return fit;
    }

    private void look(int lastEnd) {
      for (int at = window.letters.indexOf(letters, from);
          at >= 0 && at + letters.length() <= lastEnd && fit != Fit.WHOLE;
          at = window.letters.indexOf(letters, at + 1)) {
        fit = fit.or(fitAt(at, at + letters.length()));
      }
    }

    private Fit fitAt(int start, int end) {
      if (end < window.letters.length() && Window.isAccent(window.letters.charAt(end))) {
        return Fit.NONE;
      }
      if (window.isEdge(start) && window.isEdge(end)) {
        return Fit.WHOLE;
      }
      return window.spacing.substring(start + 1, end).equals(spacing)
          ? Fit.WITHIN_A_WORD
          : Fit.NONE;
    }
  }
}
