package dev.staygone.audit.text;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A text reduced to its letters and digits, without case or accents. Loaders and splitters change
 * white space and punctuation freely, so those are only noted, as the gap before each letter.
 */
final class Letters {
  static final int SPACE = 1;
  static final int LINE = 2;
  static final int PUNCTUATION = 4;

  /** What ends a label, such as a colon. */
  static final int LABEL = 8;

  static final int SENTENCE = 16;
  private static final int DASH = 32;
  private static final int DECIMAL_POINT = 64;
  private static final int MINUS = 128;

  private final String letters;
  private final byte[] gaps;

  private Letters(String letters, byte[] gaps) {
    this.letters = letters;
    this.gaps = gaps;
  }

  /** Letters, and for each of them its offset in the text. */
  static final class Located {
    final Letters letters;
    private final int[] offsets;

    private Located(Letters letters, int[] offsets) {
      this.letters = letters;
      this.offsets = offsets;
    }

    /** The number of letters before an offset in the text. */
    int before(int offset) {
      int at = Arrays.binarySearch(offsets, 0, letters.length(), offset);
      if (at < 0) {
        return -at - 1;
      }
      while (at > 0 && offsets[at - 1] == offset) {
        at--;
      }
      return at;
    }

    int offsetOf(int letter) {
      return offsets[letter];
    }
  }

  static Letters of(String text) {
    return locate(text).letters;
  }

  static Located locate(String text) {
    Builder builder = new Builder(text.length());
    for (int at = 0; at < text.length(); ) {
      int c = text.codePointAt(at);
      if (c < 0x80) {
        builder.add(c, at);
      } else if (Character.getType(c) == Character.OTHER_SYMBOL || c == '\u00b4') {
        // These would decompose to letters or to a space. U+FFFD is half of a letter.
        builder.add(c == '\ufffd' ? 0 : '*', at);
      } else {
        String parts =
            c == '\u00df'
                ? "ss"
                : Normalizer.normalize(Character.toString(c), Normalizer.Form.NFKD);
        for (int part : parts.codePoints().toArray()) {
          builder.add(part, at);
        }
      }
      at += Character.charCount(c);
    }
    return builder.build();
  }

  int length() {
    return letters.length();
  }

  boolean isEmpty() {
    return letters.isEmpty();
  }

  String text() {
    return letters;
  }

  String text(int from, int to) {
    return letters.substring(Math.max(0, from), Math.min(length(), to));
  }

  /** Whether the gap before a letter, or after the last one, has any of these kinds. */
  boolean hasGap(int at, int kinds) {
    return (gaps[at] & kinds) != 0;
  }

  boolean startsLine(int at) {
    return at == 0 || at == length() || hasGap(at, LINE);
  }

  /** Chinese and Japanese have no spaces, so each character counts as a word. */
  boolean startsWord(int at) {
    return at == 0 || at == length() || gaps[at] != 0 || isUnspaced(at) || isUnspaced(at - 1);
  }

  boolean isUnspaced(int at) {
    char c = letters.charAt(at);
    return (c >= '\u3041' && c <= '\u9fff') || (c >= '\u0e00' && c <= '\u0eff');
  }

  /** The start of the word that has this position within it or at its start. */
  int wordStart(int at) {
    int start = at;
    while (!startsWord(start)) {
      start--;
    }
    return start;
  }

  /** The start of the first word after this position, or the end. */
  int nextWord(int at) {
    int next = Math.min(at + 1, length());
    while (!startsWord(next)) {
      next++;
    }
    return next;
  }

  List<String> words() {
    List<String> words = new ArrayList<>();
    for (int at = 0; at < length(); at = nextWord(at)) {
      words.add(text(at, nextWord(at)));
    }
    return words;
  }

  /** Whether two letters are equal. Of digits, so must be the sign and the decimal point. */
  boolean agrees(int at, Letters record, int recordAt) {
    if (letters.charAt(at) != record.letters.charAt(recordAt)) {
      return false;
    }
    int gap = gaps[at];
    int other = record.gaps[recordAt];
    return gap == other || at == 0 || (allows(gap, other) && allows(other, gap));
  }

  private static boolean allows(int gap, int other) {
    return ((gap & DECIMAL_POINT) == 0 || other != 0)
        && ((gap & MINUS) == 0 || (other & (DASH | LINE)) != 0);
  }

  private static final class Builder {
    private final StringBuilder letters = new StringBuilder();
    private byte[] gaps;
    private int[] offsets;
    private int gap;
    private int gapLength;
    private int previous;

    Builder(int capacity) {
      gaps = new byte[capacity + 2];
      offsets = new int[capacity + 2];
    }

    void add(int c, int offset) {
      int type = Character.getType(c);
      if (c == '\n' || c == '\r' || c == '\f' || c == '\u2028' || c == '\u2029') {
        widen(c, LINE);
      } else if (Character.isWhitespace(c)) {
        widen(c, SPACE);
      } else if (isIgnored(c, type)) {
        return;
      } else if (Character.isLetterOrDigit(c)
          || type == Character.NON_SPACING_MARK
          || type == Character.COMBINING_SPACING_MARK) {
        letter(Character.toLowerCase(Character.toUpperCase(c)), offset);
      } else {
        widen(
            c,
            PUNCTUATION
                | (":|]>".indexOf(c) >= 0 ? LABEL : 0)
                | (".!?\u3002".indexOf(c) >= 0 ? SENTENCE : 0)
                | (type == Character.DASH_PUNCTUATION || c == '\u2212' ? DASH : 0));
      }
    }

    private static boolean isIgnored(int c, int type) {
      return type == Character.CONTROL
          || type == Character.FORMAT
          || (c >= 0x300 && c <= 0x36f)
          || (c >= 0xfe00 && c <= 0xfe0f);
    }

    private void widen(int c, int kinds) {
      gap |= kinds;
      gapLength++;
      previous = c;
    }

    private void letter(int c, int offset) {
      int at = letters.length();
      if (at + 3 > gaps.length) {
        gaps = Arrays.copyOf(gaps, at * 2 + 3);
        offsets = Arrays.copyOf(offsets, at * 2 + 3);
      }
      if (at > 0 && gapLength > 0 && Character.isDigit(c)) {
        boolean point =
            gapLength == 1
                && (previous == '.' || previous == ',')
                && Character.isDigit(letters.charAt(at - 1));
        boolean minus = gapLength > 1 && (previous == '-' || previous == '\u2212');
        gap |= (point ? DECIMAL_POINT : 0) | (minus ? MINUS : 0);
      }
      gaps[at] = (byte) gap;
      letters.appendCodePoint(c);
      Arrays.fill(offsets, at, letters.length(), offset);
      gap = 0;
      gapLength = 0;
    }

    Located build() {
      gaps[letters.length()] = (byte) gap;
      return new Located(
          new Letters(letters.toString(), Arrays.copyOf(gaps, letters.length() + 1)), offsets);
    }
  }
}
