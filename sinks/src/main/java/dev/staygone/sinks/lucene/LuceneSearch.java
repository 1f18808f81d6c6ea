package dev.staygone.sinks.lucene;

import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink.Match;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.document.Document;
import org.apache.lucene.index.BinaryDocValues;
import org.apache.lucene.index.CorruptIndexException;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.ReaderUtil;
import org.apache.lucene.index.StoredFields;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.FixedBitSet;

/** One search of one commit. */
final class LuceneSearch {
  /** Lucene refuses a query of more than 1,024 terms. */
  private static final int MAX_TERMS = 1000;

  private static final int FIRST_PAGE = 64;
  private static final int LARGEST_PAGE = 1 << 16;

  private record Known(Term term, int rows) {}

  private final IndexReader reader;
  private final StoredFields stored;
  private final HeadRows headRows;

  /** One bit for each head row: a caller that may read nothing can page through every record. */
  private final FixedBitSet offered;

  LuceneSearch(IndexReader reader) throws IOException {
    this.reader = reader;
    this.stored = reader.storedFields();
    this.headRows = new HeadRows(reader);
    this.offered = new FixedBitSet(reader.maxDoc());
  }

  void run(String text, Predicate<Match> wantsMore) throws IOException {
    Query query = anyWordOf(text);
    IndexSearcher searcher = new IndexSearcher(reader);
    searcher.setQueryCache(null);

    ScoreDoc last = null;
    for (int size = FIRST_PAGE; ; size = Math.min(size * 4, LARGEST_PAGE)) {
      ScoreDoc[] page = searcher.searchAfter(last, query, size).scoreDocs;
      for (ScoreDoc hit : page) {
        if (!offer(hit, wantsMore)) {
          return;
        }
        last = hit;
      }
      if (page.length < size) {
        return;
      }
    }
  }

  void near(Vectors vectors, float[] query, float floor, Predicate<Match> wantsMore)
      throws IOException {
    long[] found = vectors.near(reader, query, floor);
    for (int i = found.length - 1; i >= 0; i--) {
      if (!offer(new ScoreDoc(Vectors.rowOf(found[i]), Vectors.cosineOf(found[i])), wantsMore)) {
        return;
      }
    }
  }

  /** Offers a row unless a better one of its record has been. Returns whether to go on. */
  private boolean offer(ScoreDoc hit, Predicate<Match> wantsMore) throws IOException {
    Hash key = keyOf(hit.doc);
    int head = headRows.find(key).orElseThrow(() -> corrupt("a chunk has no head")).rowInIndex();
    return offered.getAndSet(head) || wantsMore.test(match(key, head, hit));
  }

  /** Past the limit it keeps the rarest words, which weigh most in the ranking. */
  private Query anyWordOf(String text) throws IOException {
    List<Known> known = new ArrayList<>();
    for (String word : words(text)) {
      for (String field : List.of(LuceneRows.TEXT, LuceneRows.TITLE)) {
        Term term = new Term(field, word);
        int rows = reader.docFreq(term);
        if (rows > 0) {
          known.add(new Known(term, rows));
        }
      }
    }
    BooleanQuery.Builder query = new BooleanQuery.Builder();
    known.stream()
        .sorted(Comparator.comparingInt(Known::rows))
        .limit(MAX_TERMS)
        .forEach(word -> query.add(new TermQuery(word.term()), Occur.SHOULD));
    return query.build();
  }

  private static Set<String> words(String text) throws IOException {
    Set<String> words = new LinkedHashSet<>();
    try (TokenStream tokens = WordAnalyzer.QUERY.tokenStream(LuceneRows.TEXT, text)) {
      CharTermAttribute word = tokens.addAttribute(CharTermAttribute.class);
      tokens.reset();
      while (tokens.incrementToken()) {
        words.add(word.toString());
      }
      tokens.end();
    }
    return words;
  }

  private Hash keyOf(int row) throws IOException {
    LeafReaderContext segment = reader.leaves().get(ReaderUtil.subIndex(row, reader.leaves()));
    BinaryDocValues keys = DocValues.getBinary(segment.reader(), LuceneRows.KEY);
    if (!keys.advanceExact(row - segment.docBase)) {
      throw corrupt("a chunk has no key");
    }
    return Hash.of(BytesRef.deepCopyOf(keys.binaryValue()).bytes);
  }

  private Match match(Hash key, int head, ScoreDoc hit) throws IOException {
    Document chunk = stored.document(hit.doc);
    Document first = head == hit.doc ? chunk : stored.document(head);
    return new Match(
        key,
        chunk.get(LuceneRows.SOURCE),
        LuceneRows.revisionOf(chunk),
        first.get(LuceneRows.TITLE),
        chunk.get(LuceneRows.TEXT),
        hit.score);
  }

  private CorruptIndexException corrupt(String what) {
    return new CorruptIndexException(what, reader.toString());
  }
}
