package dev.staygone.sinks.lucene;

import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.LowerCaseFilter;
import org.apache.lucene.analysis.TokenFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.cjk.CJKBigramFilter;
import org.apache.lucene.analysis.miscellaneous.ASCIIFoldingFilter;
import org.apache.lucene.analysis.standard.StandardTokenizer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

/** Splits text into the words that are indexed and searched. A change here needs a rebuild. */
final class WordAnalyzer extends Analyzer {
  /** CJK text is indexed as single characters and as pairs, so a query of either length matches. */
  static final Analyzer INDEXED = new WordAnalyzer(true);

  /** A query uses pairs where it can, or it would match whatever shares one character with it. */
  static final Analyzer QUERY = new WordAnalyzer(false);

  private static final int CJK =
      CJKBigramFilter.HAN
          | CJKBigramFilter.HIRAGANA
          | CJKBigramFilter.KATAKANA
          | CJKBigramFilter.HANGUL;

  private final boolean singleCharacters;

  private WordAnalyzer(boolean singleCharacters) {
    this.singleCharacters = singleCharacters;
  }

  @Override
  protected Reader initReader(String field, Reader reader) {
    return new WithoutJoiners(reader);
  }

  @Override
  protected TokenStreamComponents createComponents(String field) {
    // It cuts a word after 255 characters, far below the term length that would fail a batch.
    Tokenizer tokenizer = new StandardTokenizer();
    TokenStream folded = new ASCIIFoldingFilter(new LowerCaseFilter(new WithoutMarks(tokenizer)));
    return new TokenStreamComponents(tokenizer, new CJKBigramFilter(folded, CJK, singleCharacters));
  }

  /** Unicode would keep notes.md, _stressed_, key:value and Ann's whole, hiding their words. */
  private static final class WithoutJoiners extends FilterReader {
    WithoutJoiners(Reader in) {
      super(in);
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
      int count = in.read(buffer, offset, length);
      for (int i = offset; i < offset + count; i++) {
        switch (buffer[i]) {
          case '.', ',', ':', ';', '_', '\'', '‘', '’', '\u202f' -> buffer[i] = ' ';
          default -> {}
        }
      }
      return count;
    }
  }

  /** Drops accents in any script and however composed, soft hyphens, and differences of width. */
  private static final class WithoutMarks extends TokenFilter {
    private static final Pattern MARKS = Pattern.compile("[\\u0300-\\u036f\\p{Cf}]");

    private final CharTermAttribute word = addAttribute(CharTermAttribute.class);

    WithoutMarks(TokenStream in) {
      super(in);
    }

    @Override
    public boolean incrementToken() throws IOException {
      if (!input.incrementToken()) {
        return false;
      }
      if (!isAscii()) {
        String bare =
            MARKS.matcher(Normalizer.normalize(word, Normalizer.Form.NFKD)).replaceAll("");
        // Upper case first, which gives both forms of the Greek sigma one lower case.
        word.setEmpty()
            .append(Normalizer.normalize(bare, Normalizer.Form.NFC).toUpperCase(Locale.ROOT));
      }
      return true;
    }

    private boolean isAscii() {
      for (int i = 0; i < word.length(); i++) {
        if (word.charAt(i) > 0x7f) {
          return false;
        }
      }
      return true;
    }
  }
}
