package dev.staygone.sinks.lucene;

import dev.staygone.sinks.lucene.QueryParser.Identifier;
import dev.staygone.sinks.lucene.QueryParser.Word;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.BoostQuery;
import org.apache.lucene.search.ConstantScoreQuery;
import org.apache.lucene.search.FieldExistsQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.PhraseQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.SynonymQuery;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.search.TopScoreDocCollectorManager;
import org.apache.lucene.search.similarities.BM25Similarity;
import org.apache.lucene.search.similarities.Similarity;

/** Turns a parsed query into Lucene's queries for one commit, and says how their parts weigh. */
final class KeywordQuery {
  /**
   * BM25 without its own weight for a rare word. That weight is the clause's boost instead, so that
   * it is the same in a title, a chunk and a whole record, and no clause scores more than its
   * boost.
   */
  static final Similarity SIMILARITY =
      new BM25Similarity() {
        @Override
        protected float idf(long rowsWithTerm, long rows) {
          return 1;
        }
      };

  /** Shares of the weight of a word that matches in any form in the text. */
  private static final float SAME_FORM = 0.2f;

  private static final float IN_TITLE = 0.8f;
  private static final float SIDE_BY_SIDE = 0.15f;
  private static final float STOP_WORD = 0.05f;

  private static final int MAX_WORDS = 100;
  private static final int MAX_STOP_WORDS = 16;
  private static final int MAX_PAIRS = 16;

  private final QueryParser.Parsed query;

  /** The words that the index has, with their weights. */
  private final Map<Word, Float> weights = new LinkedHashMap<>();

  private final float identifierScore;

  /** Takes the rows that the search may return, or nothing for all. */
  KeywordQuery(QueryParser.Parsed query, IndexReader reader, Optional<Query> passing)
      throws IOException {
    this.query = query;
    Map<Word, Float> known = new LinkedHashMap<>();
    int rows = reader.getDocCount(LuceneRows.TEXT);
    for (Word word : new LinkedHashSet<>(query.words())) {
      int with =
          Math.max(
              rowsWith(reader, LuceneRows.TEXT, word), rowsWith(reader, LuceneRows.TITLE, word));
      if (with > 0) {
        known.put(word, weightOf(with, rows));
      }
    }
    if (known.size() > MAX_WORDS) {
      // Otherwise a word of a hidden record could displace another, and so show in a score.
      known.keySet().retainAll(wordsIn(passing, known.keySet(), reader));
    }
    keepRarest(known, false, MAX_WORDS);
    keepRarest(known, true, MAX_STOP_WORDS);

    // Not the real sum of the weights: a score would then show whether a hidden record has a word.
    float sum = Math.min(query.words().size(), MAX_WORDS + MAX_STOP_WORDS) * weightOf(1, rows);
    // Above all that words can score. A word can be in every pair.
    this.identifierScore =
        1 + sum * ((1 + SAME_FORM) * (1 + IN_TITLE) + 2 * MAX_PAIRS * SIDE_BY_SIDE);
  }

  private static float weightOf(int rowsWithWord, int rows) {
    return (float) Math.log(1 + (Math.max(0, rows - rowsWithWord) + 0.5) / (rowsWithWord + 0.5));
  }

  /** Scores each chunk that matches. */
  Query chunks() {
    return withPhrases(LuceneRows.TEXT, chunksWithAnyWord()).build();
  }

  /** The same, whether or not a chunk has the phrases. */
  Query chunksWithAnyWord() {
    BooleanQuery.Builder any = anyWord(LuceneRows.TEXT);
    query.identifiers().forEach(identifier -> addIdentifier(any, identifier));
    return withContext(LuceneRows.TEXT, any.build());
  }

  /** Scores the head of each record that has several chunks, by the text of them all. */
  Query records() {
    return withPhrases(
            SearchFields.RECORD,
            withContext(SearchFields.RECORD, anyWord(SearchFields.RECORD).build()))
        .add(new FieldExistsQuery(SearchFields.RECORD), Occur.FILTER)
        .build();
  }

  /** Whether a chunk with this score holds an identifier of the query. */
  boolean isExact(float score) {
    return score >= identifierScore;
  }

  private static Set<Word> wordsIn(Optional<Query> rows, Set<Word> words, IndexReader reader)
      throws IOException {
    IndexSearcher searcher = new IndexSearcher(reader);
    searcher.setQueryCache(null);
    Set<Word> found = new HashSet<>();
    for (Word word : words) {
      BooleanQuery.Builder any = new BooleanQuery.Builder().setMinimumNumberShouldMatch(1);
      addWord(any, LuceneRows.TEXT, word, 1);
      addWord(any, LuceneRows.TITLE, word, 1);
      rows.ifPresent(only -> any.add(only, Occur.FILTER));
      if (searcher.search(
                  new ConstantScoreQuery(any.build()), new TopScoreDocCollectorManager(1, 1))
              .scoreDocs
              .length
          > 0) {
        found.add(word);
      }
    }
    return found;
  }

  private void keepRarest(Map<Word, Float> known, boolean stop, int limit) {
    known.entrySet().stream()
        .filter(word -> word.getKey().stop() == stop)
        .sorted(Map.Entry.<Word, Float>comparingByValue().reversed())
        .limit(limit)
        .forEach(word -> weights.put(word.getKey(), word.getValue()));
  }

  private static int rowsWith(IndexReader reader, String field, Word word) throws IOException {
    int rows = 0;
    for (String form : word.forms()) {
      rows += reader.docFreq(new Term(field, form));
    }
    // Rows that are older than the language setting have the word, but not its stems.
    return word.forms().contains(word.text())
        ? rows
        : Math.max(rows, reader.docFreq(new Term(field, word.text())));
  }

  private BooleanQuery.Builder anyWord(String field) {
    BooleanQuery.Builder any = new BooleanQuery.Builder();
    weights.forEach(
        (word, weight) -> {
          if (!word.stop()) {
            addWord(any, field, word, weight);
            addWord(any, LuceneRows.TITLE, word, weight * IN_TITLE);
          }
        });
    return any;
  }

  private static void addWord(BooleanQuery.Builder any, String field, Word word, float weight) {
    SynonymQuery.Builder forms = new SynonymQuery.Builder(field);
    word.forms().forEach(form -> forms.addTerm(new Term(field, form)));
    any.add(new BoostQuery(forms.build(), weight), Occur.SHOULD);
    any.add(
        new BoostQuery(new TermQuery(new Term(field, word.text())), weight * SAME_FORM),
        Occur.SHOULD);
  }

  /**
   * The identifier as typed comes first, and then its parts in their order, as in a longer
   * identifier.
   */
  private void addIdentifier(BooleanQuery.Builder any, Identifier identifier) {
    boolean punctuated = Identifiers.hasPunctuation(identifier.text());
    if (punctuated) {
      any.add(
          constant(
              new TermQuery(new Term(SearchFields.IDENTIFIER, identifier.text())),
              2 * identifierScore),
          Occur.SHOULD);
    }
    if (!punctuated || identifier.words().size() > 1) {
      any.add(constant(phrase(LuceneRows.TEXT, identifier.words()), identifierScore), Occur.SHOULD);
    }
  }

  /**
   * Adds what ranks a match higher, but is none by itself: stop words, and neighbouring words side
   * by side.
   */
  private Query withContext(String field, Query match) {
    BooleanQuery.Builder ranked = new BooleanQuery.Builder();
    // A phrase is a match, even if it has only stop words.
    ranked.add(match, query.phrases().isEmpty() ? Occur.MUST : Occur.SHOULD);
    weights.forEach(
        (word, weight) -> {
          if (word.stop()) {
            ranked.add(
                new BoostQuery(new TermQuery(new Term(field, word.text())), weight * STOP_WORD),
                Occur.SHOULD);
          }
        });
    List<Word> words = query.words();
    IntStream.range(1, words.size())
        .mapToObj(second -> words.subList(second - 1, second + 1))
        .filter(pair -> pair.stream().allMatch(word -> !word.stop() && weights.containsKey(word)))
        .distinct()
        .limit(MAX_PAIRS)
        .forEach(
            pair -> {
              // Lucene counts a phrase's weight once for each of its words.
              float weight = pair.stream().map(weights::get).reduce(0f, Float::sum) / 2;
              Query adjacent = new PhraseQuery(field, pair.get(0).text(), pair.get(1).text());
              ranked.add(new BoostQuery(adjacent, weight * SIDE_BY_SIDE), Occur.SHOULD);
            });
    return ranked.build();
  }

  private BooleanQuery.Builder withPhrases(String field, Query words) {
    BooleanQuery.Builder all = new BooleanQuery.Builder();
    all.add(words, query.phrases().isEmpty() ? Occur.MUST : Occur.SHOULD);
    query.phrases().forEach(phrase -> all.add(phrase(field, phrase), Occur.FILTER));
    return all;
  }

  private static Query phrase(String field, List<String> words) {
    String[] terms = words.toArray(String[]::new);
    return new BooleanQuery.Builder()
        .add(new PhraseQuery(field, terms), Occur.SHOULD)
        .add(new PhraseQuery(LuceneRows.TITLE, terms), Occur.SHOULD)
        .add(new PhraseQuery(SearchFields.FULL_NAME, terms), Occur.SHOULD)
        .build();
  }

  private static Query constant(Query query, float score) {
    return new BoostQuery(new ConstantScoreQuery(query), score);
  }
}
