package dev.staygone.sinks.lucene;

import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import dev.staygone.spi.Sink.Stored;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.lucene.document.Document;
import org.apache.lucene.index.BinaryDocValues;
import org.apache.lucene.index.CodecReader;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.StoredFields;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** Reads back which records one commit holds, from its rows alone. */
final class LuceneInventory {
  private static final Set<String> FIELDS =
      Set.of(LuceneRows.SOURCE, LuceneRows.ID, LuceneRows.REVISION, LuceneRows.CHUNKS);

  private final IndexReader reader;
  private final Consumer<Stored> records;
  private final Consumer<Sink.Chunk> chunks;
  private final HeadRows heads;
  private final TailRows tails;
  private @Nullable Stored last;

  LuceneInventory(IndexReader reader, Consumer<Stored> records, Consumer<Sink.Chunk> chunks)
      throws IOException {
    this.records = records;
    this.chunks = chunks;
    this.reader = reader;
    this.heads = new HeadRows(reader);
    this.tails = new TailRows(reader);
  }

  void run(String source) throws IOException {
    for (LeafReaderContext segment : reader.leaves()) {
      Bits live = segment.reader().getLiveDocs();
      // The ordinary reader would unpack a whole block of rows for each one of them.
      StoredFields stored = ((CodecReader) segment.reader()).getFieldsReader().getMergeInstance();
      BinaryDocValues keys = DocValues.getBinary(segment.reader(), LuceneRows.KEY);
      for (int row = keys.nextDoc(); row != BinaryDocValues.NO_MORE_DOCS; row = keys.nextDoc()) {
        if (live == null || live.get(row)) {
          Document fields = stored.document(row);
          if (source.equals(fields.get(LuceneRows.SOURCE))) {
            Hash key = Hash.of(BytesRef.deepCopyOf(keys.binaryValue()).bytes);
            report(key, fields);
            LuceneRows.chunkOf(key, fields).ifPresent(chunks);
          }
        }
      }
    }
  }

  private void report(Hash key, Document row) throws IOException {
    long revision = LuceneRows.revisionOf(row);
    boolean isHead = row.getField(LuceneRows.CHUNKS) != null;
    if (!isHead && (follows(key, revision) || hasHead(key, revision))) {
      return;
    }
    boolean whole =
        isHead
            && tails.count(key)
                == Math.max(0, row.getField(LuceneRows.CHUNKS).numericValue().intValue() - 1);
    last = new Stored(key, row.get(LuceneRows.ID), revision, whole);
    records.accept(last);
  }

  /** A tail is usually right behind its head, which spares it a lookup. */
  private boolean follows(Hash key, long revision) {
    return last != null && last.key().equals(key) && last.revision() == revision;
  }

  private boolean hasHead(Hash key, long revision) throws IOException {
    Optional<HeadRows.Head> head = heads.find(key);
    if (head.isEmpty()) {
      return false;
    }
    Document row = reader.storedFields().document(head.get().rowInIndex(), FIELDS);
    return row.getField(LuceneRows.REVISION) != null && LuceneRows.revisionOf(row) == revision;
  }
}
