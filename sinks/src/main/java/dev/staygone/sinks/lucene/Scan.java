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
final class Scan {
  private static final Set<String> FIELDS =
      Set.of(Rows.SOURCE, Rows.ID, Rows.REVISION, Rows.CHUNKS);

  private final IndexReader reader;
  private final Consumer<Stored> records;
  private final Consumer<Sink.Chunk> chunks;
  private final Heads heads;
  private final Tails tails;
  private @Nullable Stored last;

  Scan(IndexReader reader, Consumer<Stored> records, Consumer<Sink.Chunk> chunks)
      throws IOException {
    this.records = records;
    this.chunks = chunks;
    this.reader = reader;
    this.heads = new Heads(reader);
    this.tails = new Tails(reader);
  }

  void run(String source) throws IOException {
    for (LeafReaderContext segment : reader.leaves()) {
      Bits live = segment.reader().getLiveDocs();
      // The ordinary reader would unpack a whole block of rows for each one of them.
      StoredFields stored = ((CodecReader) segment.reader()).getFieldsReader().getMergeInstance();
      BinaryDocValues keys = DocValues.getBinary(segment.reader(), Rows.KEY);
      for (int row = keys.nextDoc(); row != BinaryDocValues.NO_MORE_DOCS; row = keys.nextDoc()) {
        if (live == null || live.get(row)) {
          Document fields = stored.document(row);
          if (source.equals(fields.get(Rows.SOURCE))) {
            Hash key = Hash.of(BytesRef.deepCopyOf(keys.binaryValue()).bytes);
            report(key, fields);
            Rows.chunkOf(key, fields).ifPresent(chunks);
          }
        }
      }
    }
  }

  private void report(Hash key, Document row) throws IOException {
    long revision = Rows.revisionOf(row);
    boolean isHead = row.getField(Rows.CHUNKS) != null;
    if (!isHead && (follows(key, revision) || hasHead(key, revision))) {
      return;
    }
    boolean whole =
        isHead
            && tails.count(key)
                == Math.max(0, row.getField(Rows.CHUNKS).numericValue().intValue() - 1);
    last = new Stored(key, row.get(Rows.ID), revision, whole);
    records.accept(last);
  }

  /** A tail is usually right behind its head, which spares it a lookup. */
  private boolean follows(Hash key, long revision) {
    return last != null && last.key().equals(key) && last.revision() == revision;
  }

  private boolean hasHead(Hash key, long revision) throws IOException {
    Optional<Heads.Head> head = heads.find(key);
    if (head.isEmpty()) {
      return false;
    }
    Document row = reader.storedFields().document(head.get().rowInIndex(), FIELDS);
    return row.getField(Rows.REVISION) != null && Rows.revisionOf(row) == revision;
  }
}
