package dev.staygone.sinks.lucene;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.lucene.analysis.TokenFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.icu.segmentation.ICUTokenizer;
import org.apache.lucene.analysis.standard.StandardTokenizer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.PositionIncrementAttribute;
import org.apache.lucene.analysis.tokenattributes.TypeAttribute;
import org.jspecify.annotations.Nullable;

/**
 * Splits Thai, Lao, Khmer and Myanmar, which have no spaces between words, by ICU's dictionaries.
 */
final class DictionarySplitFilter extends TokenFilter {
  private static final String UNSPACED =
      StandardTokenizer.TOKEN_TYPES[StandardTokenizer.SOUTHEAST_ASIAN];

  private final CharTermAttribute term = addAttribute(CharTermAttribute.class);
  private final TypeAttribute type = addAttribute(TypeAttribute.class);
  private final PositionIncrementAttribute step = addAttribute(PositionIncrementAttribute.class);
  private final Deque<String> words = new ArrayDeque<>();

  /** ICU is slow to load, so that waits for the first text that needs it. */
  private @Nullable Tokenizer dictionary;

  DictionarySplitFilter(TokenStream in) {
    super(in);
  }

  @Override
  public boolean incrementToken() throws IOException {
    if (words.isEmpty()) {
      if (!input.incrementToken()) {
        return false;
      }
      if (UNSPACED.equals(type.type())) {
        split(term.toString());
      }
    }
    if (!words.isEmpty()) {
      term.setEmpty().append(words.remove());
      step.setPositionIncrement(1);
    }
    return true;
  }

  @Override
  public void reset() throws IOException {
    super.reset();
    words.clear();
  }

  private void split(String run) throws IOException {
    if (dictionary == null) {
      dictionary = new ICUTokenizer();
    }
    try (Tokenizer tokens = dictionary) {
      CharTermAttribute word = tokens.addAttribute(CharTermAttribute.class);
      tokens.setReader(new StringReader(run));
      tokens.reset();
      while (tokens.incrementToken()) {
        words.add(word.toString());
      }
      tokens.end();
    }
  }
}
