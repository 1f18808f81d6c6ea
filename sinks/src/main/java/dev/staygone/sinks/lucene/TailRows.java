package dev.staygone.sinks.lucene;

import dev.staygone.spi.Hash;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** Counts records' tail rows. */
final class TailRows {
  private record Cursor(@Nullable Bits live, TermsEnum keys) {}

  private final List<Cursor> cursors = new ArrayList<>();

  TailRows(IndexReader reader) throws IOException {
    for (LeafReaderContext segment : reader.leaves()) {
      Terms keys = segment.reader().terms(LuceneRows.TAIL);
      if (keys != null) {
        cursors.add(new Cursor(segment.reader().getLiveDocs(), keys.iterator()));
      }
    }
  }

  int count(Hash key) throws IOException {
    BytesRef bytes = LuceneRows.bytes(key);
    int count = 0;
    for (Cursor cursor : cursors) {
      if (cursor.keys().seekExact(bytes)) {
        Bits live = cursor.live();
        PostingsEnum rows = cursor.keys().postings(null, PostingsEnum.NONE);
        for (int row = rows.nextDoc(); row != PostingsEnum.NO_MORE_DOCS; row = rows.nextDoc()) {
          count += live == null || live.get(row) ? 1 : 0;
        }
      }
    }
    return count;
  }
}
