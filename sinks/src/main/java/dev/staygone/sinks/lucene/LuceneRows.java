package dev.staygone.sinks.lucene;

import dev.staygone.spi.ChunkPlace;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Readers;
import dev.staygone.spi.Sink;
import dev.staygone.spi.Sink.Change;
import dev.staygone.spi.Sink.Revision;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.lucene.document.BinaryDocValuesField;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field.Store;
import org.apache.lucene.document.NumericDocValuesField;
import org.apache.lucene.document.StoredField;
import org.apache.lucene.document.StringField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.IndexableField;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TermInSetQuery;
import org.apache.lucene.util.BytesRef;

/**
 * How a record is laid out. Each chunk is a row, which Lucene calls a document.
 *
 * <p>Every record that was ever seen has exactly one <i>head</i> row, with its fence. The head also
 * holds the first chunk, and the title and readers, which may be too large to repeat. The other
 * chunks are its <i>tail</i>. A head with nothing but key and fence is a tombstone. That of a live
 * record with no chunks also names its revision.
 */
final class LuceneRows {
  /**
   * Rises whenever rows are indexed differently, which has the engine deliver every record again.
   */
  static final int LAYOUT = 2;

  static final String HEAD = "head";
  static final String TAIL = "tail";
  static final String KEY = "key";
  static final String FENCE = "fence";
  static final String SOURCE = "source";
  static final String ID = "id";
  static final String REVISION = "revision";
  static final String POSITION = "position";
  static final String CHUNKS = "chunks";
  static final String TEXT = "text";
  static final String TITLE = "title";

  /** Present unless everyone may read, so that "no one" differs from "everyone". */
  static final String RESTRICTED = "restricted";

  static final String READER = "reader";

  /** The position again, where it can be read without unpacking the row. */
  static final String QUICK_POSITION = "quick position";

  private static final String HEADING = "heading";
  private static final String PAGE = "page";

  private LuceneRows() {}

  static Term[] termsOf(Hash key) {
    return new Term[] {new Term(HEAD, bytes(key)), new Term(TAIL, bytes(key))};
  }

  /** Every row of these records. */
  static Query rowsOf(Set<Hash> keys) {
    List<BytesRef> terms = keys.stream().map(LuceneRows::bytes).toList();
    return new BooleanQuery.Builder()
        .add(new TermInSetQuery(HEAD, terms), Occur.SHOULD)
        .add(new TermInSetQuery(TAIL, terms), Occur.SHOULD)
        .build();
  }

  static Document tombstone(Change change) {
    Document row = new Document();
    row.add(new StringField(HEAD, bytes(change.key()), Store.NO));
    row.add(new NumericDocValuesField(FENCE, change.fence()));
    return row;
  }

  static Document head(Change change, Revision revision, SearchFields search) {
    Document row = tombstone(change);
    row.add(new StoredField(CHUNKS, revision.chunks().size()));
    if (revision.chunks().isEmpty()) {
      return withRevision(row, change.key(), revision);
    }
    row.add(new StoredField(TITLE, revision.title()));
    search.addTo(row, 0);
    List<String> principals = revision.readers().principals();
    if (principals != null) {
      row.add(new StoredField(RESTRICTED, 1));
      principals.forEach(principal -> row.add(new StoredField(READER, principal)));
    }
    return withChunk(row, change.key(), revision, 0);
  }

  static Document tail(Hash key, Revision revision, SearchFields search, int position) {
    Document row = new Document();
    row.add(new StringField(TAIL, bytes(key), Store.NO));
    search.addTo(row, position);
    return withChunk(row, key, revision, position);
  }

  static BytesRef bytes(Hash key) {
    return new BytesRef(key.bytes());
  }

  /** Is empty for the head of a record that has no chunks. */
  static Optional<Sink.Chunk> chunkOf(Hash key, Document row) {
    if (row.get(TEXT) == null) {
      return Optional.empty();
    }
    Readers readers =
        row.getField(CHUNKS) == null
            ? null
            : row.getField(RESTRICTED) == null
                ? Readers.EVERYONE
                : Readers.only(row.getValues(READER));
    return Optional.of(
        new Sink.Chunk(
            key,
            row.getField(POSITION).numericValue().intValue(),
            row.get(TEXT),
            row.get(TITLE),
            readers));
  }

  static Sink.Passage passageOf(Document row) {
    IndexableField page = row.getField(PAGE);
    return new Sink.Passage(
        row.getField(POSITION).numericValue().intValue(),
        row.get(TEXT),
        new ChunkPlace(
            List.of(row.getValues(HEADING)), page == null ? 0 : page.numericValue().intValue()));
  }

  static long revisionOf(Document row) {
    return row.getField(REVISION).numericValue().longValue();
  }

  private static Document withRevision(Document row, Hash key, Revision revision) {
    row.add(new BinaryDocValuesField(KEY, bytes(key)));
    row.add(new StoredField(SOURCE, revision.source()));
    row.add(new StoredField(ID, revision.id()));
    row.add(new StoredField(REVISION, revision.number()));
    return row;
  }

  private static Document withChunk(Document row, Hash key, Revision revision, int position) {
    withRevision(row, key, revision);
    row.add(new StoredField(POSITION, position));
    row.add(new NumericDocValuesField(QUICK_POSITION, position));
    ChunkPlace place = revision.placeOf(position);
    place.headings().forEach(heading -> row.add(new StoredField(HEADING, heading)));
    if (place.page() > 0) {
      row.add(new StoredField(PAGE, place.page()));
    }
    row.add(new TextField(TEXT, revision.chunks().get(position), Store.YES));
    return row;
  }
}
