package dev.staygone.sinks.lucene;

import java.io.IOException;
import java.util.List;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.util.FixedBitSet;

/**
 * Finds a segment's rows that match a filter, deleted ones too. It combines clauses as sets of
 * bits, since Lucene would take longer row by row than the whole search of a graph.
 */
record FilterBits(IndexSearcher searcher, LeafReaderContext segment) {
  FixedBitSet of(Query query) throws IOException {
    if (query instanceof BooleanQuery clauses && clauses.getMinimumNumberShouldMatch() == 0) {
      return combine(clauses.clauses());
    }
    FixedBitSet rows = new FixedBitSet(segment.reader().maxDoc());
    if (query instanceof MatchAllDocsQuery) {
      rows.set(0, rows.length());
      return rows;
    }
    Scorer matches =
        searcher
            .createWeight(searcher.rewrite(query), ScoreMode.COMPLETE_NO_SCORES, 1)
            .scorer(segment);
    if (matches != null) {
      rows.or(matches.iterator());
    }
    return rows;
  }

  private FixedBitSet combine(List<BooleanClause> clauses) throws IOException {
    FixedBitSet rows = new FixedBitSet(segment.reader().maxDoc());
    boolean hasRequired = clauses.stream().anyMatch(BooleanClause::isRequired);
    if (hasRequired) {
      rows.set(0, rows.length());
    }
    for (BooleanClause clause : clauses) {
      if (clause.isRequired()) {
        rows.and(of(clause.getQuery()));
      } else if (!hasRequired && !clause.isProhibited()) {
        rows.or(of(clause.getQuery()));
      }
    }
    for (BooleanClause clause : clauses) {
      if (clause.isProhibited()) {
        rows.andNot(of(clause.getQuery()));
      }
    }
    return rows;
  }
}
