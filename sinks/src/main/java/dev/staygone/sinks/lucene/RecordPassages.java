package dev.staygone.sinks.lucene;

import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink.Passage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.lucene.document.Document;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.NumericDocValues;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.StoredFields;
import org.apache.lucene.index.Term;
import org.apache.lucene.util.Bits;

/** Reads chunks of one record from one commit. */
record RecordPassages(IndexReader reader) {
  /** Those from a position up to, and not including, another, in order. */
  List<Passage> between(Hash key, long revision, int from, int to) throws IOException {
    List<Integer> rows = new ArrayList<>();
    for (LeafReaderContext segment : reader.leaves()) {
      Bits live = segment.reader().getLiveDocs();
      for (Term term : LuceneRows.termsOf(key)) {
        PostingsEnum own = segment.reader().postings(term, PostingsEnum.NONE);
        NumericDocValues positions =
            DocValues.getNumeric(segment.reader(), LuceneRows.QUICK_POSITION);
        while (own != null && own.nextDoc() != PostingsEnum.NO_MORE_DOCS) {
          int row = own.docID();
          // A row of an older layout must be read to learn its position.
          boolean outside =
              positions.advanceExact(row)
                  && (positions.longValue() < from || positions.longValue() >= to);
          if (!outside && (live == null || live.get(row))) {
            rows.add(segment.docBase + row);
          }
        }
      }
    }
    return read(rows, revision).stream()
        .filter(passage -> passage.position() >= from && passage.position() < to)
        .sorted(Comparator.comparingInt(Passage::position))
        .toList();
  }

  /** Leaves out the rows that are no chunk of this revision. */
  List<Passage> read(List<Integer> rows, long revision) throws IOException {
    StoredFields stored = reader.storedFields();
    List<Passage> passages = new ArrayList<>();
    for (int number : rows) {
      Document row = stored.document(number);
      if (row.get(LuceneRows.TEXT) != null && LuceneRows.revisionOf(row) == revision) {
        passages.add(LuceneRows.passageOf(row));
      }
    }
    return passages;
  }
}
