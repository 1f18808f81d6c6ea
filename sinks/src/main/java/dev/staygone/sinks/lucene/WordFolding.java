package dev.staygone.sinks.lucene;

import java.lang.Character.UnicodeScript;
import java.text.Normalizer;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import org.apache.lucene.analysis.ar.ArabicNormalizer;
import org.apache.lucene.analysis.fa.PersianNormalizer;
import org.apache.lucene.analysis.in.IndicNormalizer;
import org.apache.lucene.analysis.miscellaneous.ASCIIFoldingFilter;

/**
 * Gives one spelling to the ways of writing a word: in any case or width, and with or without
 * marks.
 */
final class WordFolding {
  /**
   * The scripts whose marks writers may leave out. In the others, such as Thai, Devanagari and
   * kana, a mark is a vowel or makes another letter.
   */
  private static final Set<UnicodeScript> OPTIONAL_MARKS =
      EnumSet.of(
          UnicodeScript.COMMON,
          UnicodeScript.LATIN,
          UnicodeScript.GREEK,
          UnicodeScript.CYRILLIC,
          UnicodeScript.ARABIC,
          UnicodeScript.HEBREW,
          UnicodeScript.SYRIAC,
          UnicodeScript.SAMARITAN,
          UnicodeScript.MANDAIC,
          UnicodeScript.NKO,
          UnicodeScript.ARMENIAN,
          UnicodeScript.GEORGIAN,
          UnicodeScript.COPTIC,
          UnicodeScript.ETHIOPIC,
          UnicodeScript.HAN);

  /**
   * Canonical combining class 7: the dot that Indic scripts put under a borrowed sound, when they
   * do.
   */
  private static final String NUKTAS = "\u093c\u09bc\u0a3c\u0abc\u0b3c\u0cbc";

  private static final char ALEF_WASLA = '\u0671';
  private static final char ALEF = '\u0627';

  private WordFolding() {}

  static String fold(String word) {
    if (isAscii(word)) {
      return word.toLowerCase(Locale.ROOT);
    }
    // Upper case first, which gives both forms of the Greek sigma one lower case.
    StringBuilder lower = new StringBuilder();
    withoutMarks(word)
        .toUpperCase(Locale.ROOT)
        .codePoints()
        .map(
            letter ->
                Character.isDigit(letter)
                    ? '0' + Character.digit(letter, 10)
                    : Character.toLowerCase(letter))
        .forEach(lower::appendCodePoint);

    char[] letters = lower.toString().replace(ALEF_WASLA, ALEF).toCharArray();
    int length = new ArabicNormalizer().normalize(letters, letters.length);
    length = new PersianNormalizer().normalize(letters, length);
    length = new IndicNormalizer().normalize(letters, length);
    char[] folded = new char[4 * length];
    return new String(folded, 0, ASCIIFoldingFilter.foldToASCII(letters, 0, folded, 0, length));
  }

  /** Keeps the marks, which a stemmer needs. */
  static String lowerCase(String word) {
    return Normalizer.normalize(word, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
  }

  private static String withoutMarks(String word) {
    StringBuilder bare = new StringBuilder();
    boolean optional = true;
    for (int letter : Normalizer.normalize(word, Normalizer.Form.NFKD).codePoints().toArray()) {
      int type = Character.getType(letter);
      if (type == Character.NON_SPACING_MARK || type == Character.ENCLOSING_MARK) {
        if (!optional && NUKTAS.indexOf(letter) < 0) {
          bare.appendCodePoint(letter);
        }
      } else if (type != Character.FORMAT) {
        optional = OPTIONAL_MARKS.contains(UnicodeScript.of(letter));
        bare.appendCodePoint(letter);
      }
    }
    return Normalizer.normalize(bare, Normalizer.Form.NFC);
  }

  private static boolean isAscii(String word) {
    for (int i = 0; i < word.length(); i++) {
      if (word.charAt(i) > 0x7f) {
        return false;
      }
    }
    return true;
  }
}
