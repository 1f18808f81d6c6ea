package dev.staygone.sinks.lucene;

import dev.staygone.spi.Hash;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ObjLongConsumer;
import org.apache.lucene.index.CorruptIndexException;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.NumericDocValues;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.BytesRef;

/** Finds records' head rows. It is fastest when the keys come in order. */
final class HeadRows {
  /** A head row, numbered within its segment. */
  record Head(LeafReaderContext segment, int row) {
    int rowInIndex() {
      return segment.docBase + row;
    }

    long fence() throws IOException {
      NumericDocValues fences = DocValues.getNumeric(segment.reader(), LuceneRows.FENCE);
      if (!fences.advanceExact(row)) {
        throw new CorruptIndexException("a head row has no fence", segment.toString());
      }
      return fences.longValue();
    }
  }

  private record Cursor(LeafReaderContext segment, TermsEnum keys) {}

  private final List<Cursor> cursors = new ArrayList<>();

  HeadRows(IndexReader reader) throws IOException {
    for (LeafReaderContext segment : reader.leaves()) {
      cursors.add(
          new Cursor(segment, Terms.getTerms(segment.reader(), LuceneRows.HEAD).iterator()));
    }
  }

  /** Offers every record's fence. */
  static void forEach(IndexReader reader, ObjLongConsumer<Hash> fences) throws IOException {
    for (LeafReaderContext segment : reader.leaves()) {
      Bits live = segment.reader().getLiveDocs();
      TermsEnum keys = Terms.getTerms(segment.reader(), LuceneRows.HEAD).iterator();
      PostingsEnum rows = null;
      for (BytesRef key = keys.next(); key != null; key = keys.next()) {
        rows = keys.postings(rows, PostingsEnum.NONE);
        for (int row = rows.nextDoc(); row != PostingsEnum.NO_MORE_DOCS; row = rows.nextDoc()) {
          if (live == null || live.get(row)) {
            fences.accept(Hash.of(BytesRef.deepCopyOf(key).bytes), new Head(segment, row).fence());
          }
        }
      }
    }
  }

  Optional<Head> find(Hash key) throws IOException {
    BytesRef bytes = LuceneRows.bytes(key);
    for (Cursor cursor : cursors) {
      if (cursor.keys().seekExact(bytes)) {
        Bits live = cursor.segment().reader().getLiveDocs();
        PostingsEnum rows = cursor.keys().postings(null, PostingsEnum.NONE);
        for (int row = rows.nextDoc(); row != PostingsEnum.NO_MORE_DOCS; row = rows.nextDoc()) {
          if (live == null || live.get(row)) {
            return Optional.of(new Head(cursor.segment(), row));
          }
        }
      }
    }
    return Optional.empty();
  }
}
