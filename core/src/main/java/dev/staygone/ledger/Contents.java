package dev.staygone.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.staygone.spi.Body;
import dev.staygone.spi.Hash;
import dev.staygone.spi.RecordContent;
import dev.staygone.storage.sql.BulkInsert;
import dev.staygone.storage.sql.ResultRow;
import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stores records' content by revision number. A large document's bytes go to the {@link Cache}. */
public sealed class Contents {
  /** For a smaller document, the cache's extra rows would cost more than sharing could save. */
  private static final int SMALLEST_BLOB = 4 << 10;

  private static final int PAGE_BYTES = 8 << 20;

  private final SqlReader sql;
  final SourceLedger source;
  private final Cache cache;

  Contents(ReadTransaction tx) {
    this.sql = tx.sql();
    this.source = tx.source();
    this.cache = tx.cache();
  }

  /** A record's new content, and whether it replaces earlier content. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Replacement(Hash key, long revision, byte[] body, boolean hadOne) {}

  private record Kept(RecordContent content, @Nullable Hash blob) {}

  /** Returns a record's content. The record must have been read in this transaction. */
  public RecordContent of(LedgerRecord record) {
    return record.revision == 0
        ? RecordContent.EMPTY
        : requireNonNull(load(List.of(record.revision)).get(record.revision));
  }

  public Map<Long, RecordContent> load(Collection<Long> revisions) {
    Map<Long, Kept> rows =
        select(
            "body, blob",
            row -> new Kept(ContentCodec.decode(row.bytes()), row.hashOrNull()),
            revisions);
    Map<Hash, byte[]> blobs =
        cache.find(rows.values().stream().flatMap(row -> Stream.ofNullable(row.blob())).toList());
    Map<Long, RecordContent> contents = new HashMap<>();
    rows.forEach(
        (revision, row) ->
            contents.put(
                revision,
                row.blob() == null
                    ? row.content()
                    : withBytes(row.content(), requireNonNull(blobs.get(row.blob())))));
    return contents;
  }

  /** Visits each record's content without a large document's bytes, a few megabytes at a time. */
  public void forEachWithoutBlob(
      List<LedgerRecord> rows, BiConsumer<LedgerRecord, RecordContent> contents) {
    Map<Long, Long> sizes = select("length(body)", ResultRow::number, revisionsOf(rows));
    for (List<LedgerRecord> rest = rows; !rest.isEmpty(); ) {
      List<LedgerRecord> part = firstThatFit(rest, sizes);
      Map<Long, RecordContent> bare =
          select("body", row -> ContentCodec.decode(row.bytes()), revisionsOf(part));
      part.forEach(
          row -> contents.accept(row, bare.getOrDefault(row.revision, RecordContent.EMPTY)));
      rest = rest.subList(part.size(), rest.size());
    }
  }

  /** A record with its content, which is empty if it has none. */
  public record WithContent(LedgerRecord record, RecordContent content) {}

  /** Loads the first of these records: as many as fit in a few megabytes, and at least one. */
  public List<WithContent> loadFirst(List<LedgerRecord> rows) {
    List<LedgerRecord> part = firstThatFit(rows, sizes(revisionsOf(rows)));
    Map<Long, RecordContent> contents = load(revisionsOf(part));
    return part.stream()
        .map(row -> new WithContent(row, contents.getOrDefault(row.revision, RecordContent.EMPTY)))
        .toList();
  }

  private static List<LedgerRecord> firstThatFit(List<LedgerRecord> rows, Map<Long, Long> sizes) {
    int count = 0;
    for (long bytes = 0; count < rows.size() && bytes < PAGE_BYTES; count++) {
      bytes += sizes.getOrDefault(rows.get(count).revision, 0L);
    }
    return rows.subList(0, count);
  }

  private static List<Long> revisionsOf(List<LedgerRecord> rows) {
    return rows.stream().map(LedgerRecord::revision).toList();
  }

  /**
   * The hash of a revision's body alone, without name, title or readers. It is null for an empty
   * body.
   */
  public record ContentHash(long revision, @Nullable Hash hash) {}

  /** The revisions after this one, oldest first. */
  public List<ContentHash> contentAfter(long revision, int limit) {
    return sql.list(
        "select slot, blob, body from staygone_picture where slot > ? and slot <= ? order by slot limit ?",
        row -> new ContentHash(source.numberIn(row.number()), contentHash(row).orElse(null)),
        source.slot(revision),
        source.lastSlot(),
        limit);
  }

  public Map<Long, Optional<Hash>> contentOf(Collection<Long> revisions) {
    return select("blob, body", this::contentHash, revisions);
  }

  private Optional<Hash> contentHash(ResultRow row) throws SQLException {
    Hash blob = row.hashOrNull();
    if (blob != null) {
      return Optional.of(blob);
    }
    Body content = ContentCodec.decode(row.bytes()).body();
    byte[] bytes =
        content instanceof Body.Document document
            ? document.bytes()
            : content instanceof Body.Text text ? text.text().getBytes(UTF_8) : new byte[0];
    return bytes.length == 0
        ? Optional.empty()
        : Optional.of(source.cacheKeys().blob(new Body.Document("", bytes)));
  }

  /**
   * Returns each revision's size in bytes, so that a caller can limit how much it loads at once.
   */
  public Map<Long, Long> sizes(Collection<Long> revisions) {
    return select("length(body) + blob_bytes", ResultRow::number, revisions);
  }

  private <T> Map<Long, T> select(
      String columns, SqlReader.Mapper<T> mapper, Collection<Long> revisions) {
    return sql
        .listIn(
            "select slot, " + columns + " from staygone_picture where slot" + SqlReader.IN_LIST,
            row -> Map.entry(source.numberIn(row.number()), mapper.map(row)),
            revisions.stream().map(source::slot).toList())
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private static RecordContent withBytes(RecordContent whole, byte[] bytes) {
    String name = ((Body.Document) whole.body()).name();
    return new RecordContent(whole.title(), new Body.Document(name, bytes), whole.fields());
  }

  public static final class Writer extends Contents {
    private final WriteTransaction tx;
    private final SqlWriter sql;

    Writer(WriteTransaction tx) {
      super(tx);
      this.tx = tx;
      this.sql = tx.sql();
    }

    /** Stores at most one new content for each record. Empty content needs no row. */
    void add(Collection<Replacement> contents) {
      List<@Nullable Object[]> rows = new ArrayList<>(contents.size());
      List<Cache.Entry> blobs = new ArrayList<>();
      for (Replacement one : contents) {
        long slot = source.slot(one.revision());
        if (one.body().length >= SMALLEST_BLOB && ContentCodec.holdsDocument(one.body())) {
          RecordContent whole = ContentCodec.decode(one.body());
          Body.Document document = (Body.Document) whole.body();
          Hash blob = source.cacheKeys().blob(document);
          blobs.add(
              new Cache.Entry(new Cache.User(one.key(), one.revision()), blob, document.bytes()));
          byte[] rest = ContentCodec.encode(withBytes(whole, new byte[0]));
          rows.add(SqlReader.values(slot, rest, blob, document.bytes().length));
        } else if (one.body().length > 0) {
          rows.add(SqlReader.values(slot, one.body(), null, 0));
        }
      }
      BulkInsert.run(sql, "staygone_picture (slot, body, blob, blob_bytes)", "", rows, row -> row);
      tx.cache().add(Cache.Kind.BLOB, blobs);
      releaseEarlier(contents, blobs);
    }

    /** Vectors stay until the new revision is embedded, which will reuse most of them. */
    private void releaseEarlier(Collection<Replacement> contents, List<Cache.Entry> blobs) {
      Set<Hash> edited = new HashSet<>();
      List<Hash> emptied = new ArrayList<>();
      for (Replacement one : contents) {
        if (one.hadOne() && one.body().length == 0) {
          emptied.add(one.key());
        } else if (one.hadOne()) {
          edited.add(one.key());
        }
      }
      Map<Hash, Set<Hash>> blobOf = new HashMap<>();
      blobs.forEach(blob -> blobOf.put(blob.user().key(), Set.of(blob.hash())));
      tx.cache().release(emptied);
      tx.cache().release(Cache.Kind.BLOB, edited, key -> blobOf.getOrDefault(key, Set.of()));
    }

    /**
     * Forgets the chunks of records whose document changes. A new title or other readers leave
     * them. Call it while the records still have their earlier content.
     */
    void releaseChunks(Collection<Replacement> contents) {
      Set<Hash> changed = new HashSet<>();
      Map<Hash, byte[]> documents = new HashMap<>();
      for (Replacement one : contents) {
        if (one.hadOne()) {
          changed.add(one.key());
          if (ContentCodec.holdsDocument(one.body())) {
            documents.put(one.key(), one.body());
          }
        }
      }
      List<LedgerRecord> earlier = List.copyOf(tx.records().find(documents.keySet()).values());
      Map<Long, Optional<Hash>> hashes = contentOf(revisionsOf(earlier));
      for (LedgerRecord row : earlier) {
        Body body = ContentCodec.decode(requireNonNull(documents.get(row.key))).body();
        if (Optional.of(source.cacheKeys().blob((Body.Document) body))
            .equals(hashes.get(row.revision))) {
          changed.remove(row.key);
        }
      }
      tx.cache().release(Cache.Kind.TEXT, changed, key -> Set.of());
      tx.chunkHistory().forgetOld(changed);
    }

    /** In slot order, so that no page is written out and then changed again. */
    void remove(Collection<Long> revisions) {
      sql.deleteSlots("staygone_picture", revisions.stream().sorted().map(source::slot).toList());
    }
  }
}
