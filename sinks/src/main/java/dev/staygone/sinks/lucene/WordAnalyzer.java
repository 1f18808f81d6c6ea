package dev.staygone.sinks.lucene;

import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.util.List;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.cjk.CJKBigramFilter;
import org.apache.lucene.analysis.standard.StandardTokenizer;

/**
 * Splits text into the words that are indexed and searched. A change here needs a new {@link
 * LuceneRows#LAYOUT}.
 */
final class WordAnalyzer extends Analyzer {
  private static final int CJK =
      CJKBigramFilter.HAN
          | CJKBigramFilter.HIRAGANA
          | CJKBigramFilter.KATAKANA
          | CJKBigramFilter.HANGUL;

  /** A paragraph of Thai is one token at first, and a cut would split a word. */
  private static final int LONGEST_TOKEN = 4096;

  private final List<Language> languages;
  private final boolean singleCharacters;

  private WordAnalyzer(List<Language> languages, boolean singleCharacters) {
    this.languages = languages;
    this.singleCharacters = singleCharacters;
  }

  /** CJK text is indexed as single characters and as pairs, so a query of either length matches. */
  static Analyzer forText(List<Language> languages) {
    return new WordAnalyzer(languages, true);
  }

  /** A query uses pairs where it can, or it would match whatever shares one character with it. */
  static Analyzer forQueries(List<Language> languages) {
    return new WordAnalyzer(languages, false);
  }

  /** So that no phrase runs from a title into a heading. */
  @Override
  public int getPositionIncrementGap(String field) {
    return 1;
  }

  @Override
  protected Reader initReader(String field, Reader reader) {
    return new WithoutJoiners(reader);
  }

  @Override
  protected TokenStreamComponents createComponents(String field) {
    StandardTokenizer tokenizer = new StandardTokenizer();
    tokenizer.setMaxTokenLength(LONGEST_TOKEN);
    TokenStream forms = new WordFormsFilter(new DictionarySplitFilter(tokenizer), languages);
    return new TokenStreamComponents(tokenizer, new CJKBigramFilter(forms, CJK, singleCharacters));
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
          case '.', ',', ':', ';', '_', '\'', '‘', '’', '\u202f', '．', '，', '：', '；', '＿' ->
              buffer[i] = ' ';
          default -> {}
        }
      }
      return count;
    }
  }
}
