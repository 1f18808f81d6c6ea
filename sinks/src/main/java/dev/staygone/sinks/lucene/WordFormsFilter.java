package dev.staygone.sinks.lucene;

import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.lucene.analysis.CharArrayMap;
import org.apache.lucene.analysis.TokenFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.standard.StandardTokenizer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.PositionIncrementAttribute;
import org.apache.lucene.analysis.tokenattributes.TypeAttribute;
import org.tartarus.snowball.SnowballStemmer;

/**
 * Folds each word, and adds its stems at the same position. A word that is its own stem gets none.
 */
final class WordFormsFilter extends TokenFilter {
  /** Begins a stem, and no word. */
  static final String STEM = "~";

  /** Far below the term length that would fail a batch. */
  private static final int LONGEST_WORD = 255;

  private static final int LONGEST_STEMMED = 48;
  private static final int REMEMBERED = 10_000;
  private static final String LETTERS = StandardTokenizer.TOKEN_TYPES[StandardTokenizer.ALPHANUM];

  private final CharTermAttribute term = addAttribute(CharTermAttribute.class);
  private final TypeAttribute type = addAttribute(TypeAttribute.class);
  private final PositionIncrementAttribute step = addAttribute(PositionIncrementAttribute.class);
  private final List<SnowballStemmer> stemmers;

  /** Stemming costs more than all the rest, and most words recur. */
  private final CharArrayMap<List<String>> recent = new CharArrayMap<>(64, false);

  private List<String> forms = List.of();
  private int next;

  WordFormsFilter(TokenStream in, List<Language> languages) {
    super(in);
    this.stemmers = languages.stream().map(Language::newStemmer).toList();
  }

  @Override
  public boolean incrementToken() throws IOException {
    if (next < forms.size()) {
      step.setPositionIncrement(0);
    } else if (input.incrementToken()) {
      forms = formsOfTerm();
      next = 0;
    } else {
      return false;
    }
    term.setEmpty().append(forms.get(next++));
    return true;
  }

  @Override
  public void reset() throws IOException {
    super.reset();
    forms = List.of();
  }

  private List<String> formsOfTerm() {
    List<String> known = recent.get(term.buffer(), 0, term.length());
    if (known != null) {
      return known;
    }
    String word = term.toString();
    String folded = WordFolding.fold(word);
    if (!takesStems(folded)) {
      return List.of(folded.substring(0, Math.min(folded.length(), LONGEST_WORD)));
    }
    Set<String> all = new LinkedHashSet<>(List.of(folded));
    // With its marks and without, since a query may be typed either way.
    for (String spelling : new LinkedHashSet<>(List.of(WordFolding.lowerCase(word), folded))) {
      for (SnowballStemmer stemmer : stemmers) {
        stemmer.setCurrent(spelling);
        stemmer.stem();
        all.add(STEM + WordFolding.fold(stemmer.getCurrent()));
      }
    }
    all.remove(STEM + folded);
    all.remove(STEM);
    if (recent.size() == REMEMBERED) {
      recent.clear();
    }
    List<String> found = List.copyOf(all);
    recent.put(word, found);
    return found;
  }

  /** A word with a digit is a name, such as {@code ipv6s}. */
  private boolean takesStems(String word) {
    for (int i = 0; i < word.length(); i++) {
      if (Character.isDigit(word.charAt(i))) {
        return false;
      }
    }
    return term.length() <= LONGEST_STEMMED && LETTERS.equals(type.type());
  }
}
