package dev.staygone.deliver;

import static java.util.Objects.requireNonNull;

import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Outbox;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.processing.Embedder;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import dev.staygone.spill.Cursor;
import dev.staygone.spill.Payloads;
import dev.staygone.spill.Spill;
import dev.staygone.storage.Pagination;
import dev.staygone.work.Progress;
import dev.staygone.workspace.Workspace;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads one source's records back from a store, beside deliveries, and sets each against the
 * ledger.
 */
public final class StoreComparison implements AutoCloseable {
  private static final int MOST_RECORDS = 500;
  private static final int MOST_CHUNKS = 50_000;

  private static final byte STORED = 0;
  private static final byte CHUNK = 1;
  private static final byte WAITS = 2;
  private static final byte FLAG = 3;
  private static final List<Outbox.Wait> WAYS_TO_WAIT = List.of(Outbox.Wait.values());

  private final SourceLedger source;
  private final RegisteredSink to;
  private final BatchBuilder builder;
  private final @Nullable Embedder embedder;
  private final Workspace workspace;
  private final Spill seen;
  private final long settled;
  private final boolean readsText;

  /** What a store has of a record. */
  public enum Held {
    NOTHING,
    SAME,
    /** Only some of the right chunks. */
    PART,
    /** The right revision and readers, with another text, title or ID. */
    OTHER_TEXT,
    OTHER_READERS,
    OTHER_REVISION,
    /** Something of a record that is not live. */
    GHOST
  }

  /**
   * One key that the ledger or the store has.
   *
   * @param id the ledger's, or else the store's
   * @param waits why it was in the outbox when the comparison began
   * @param moved whether it has changed since, so that the store may rightly have either state
   */
  public record Finding(
      Hash key,
      @Nullable LedgerRecord record,
      String id,
      Held held,
      Outbox.@Nullable Wait waits,
      boolean moved,
      boolean flagged) {}

  private record Stored(long revision, boolean whole, String id) {}

  private record Chunk(int position, long text, long title, long readers) {}

  /** All that was seen of one key. */
  private static final class Sighting {
    final Hash key;
    final @Nullable LedgerRecord record;
    final List<Stored> stored = new ArrayList<>();
    final List<Chunk> chunks = new ArrayList<>();
    Outbox.@Nullable Wait waits;
    boolean flagged;
    Held held = Held.NOTHING;
    boolean moved;

    Sighting(Hash key, @Nullable LedgerRecord record) {
      this.key = key;
      this.record = record;
    }
  }

  /** The embedder is null unless this sink takes vectors. */
  StoreComparison(
      SourceLedger source,
      RegisteredSink to,
      BatchBuilder builder,
      @Nullable Embedder embedder,
      Workspace workspace) {
    this.source = source;
    this.to = to;
    this.builder = builder;
    this.embedder = embedder;
    this.workspace = workspace;
    this.settled = source.read(ReadTransaction::state).counter();
    this.seen = workspace.spill();
    // A store that is yet to be filled for this model has the pieces of another.
    this.readsText =
        to.sink().inventory().orElse(null) instanceof Sink.FullInventory
            && Objects.equals(
                source.read(transaction -> transaction.catalog().sink(to.id())).space(),
                embedder == null ? null : embedder.space().name());
  }

  /** Whatever changes after this number may reach the store while it is read. */
  public long settled() {
    return settled;
  }

  /** What was read before a failure can still be compared. */
  public void readStore() {
    Pagination.<Map.Entry<Hash, Outbox.Wait>, Hash>items(
            Hash.ZERO,
            after ->
                source.read(
                    transaction -> transaction.outbox().waits(to.id(), after, Pagination.SIZE)),
            Map.Entry::getKey)
        .forEachOrdered(
            item ->
                seen.add(item.getKey(), 2)
                    .put(WAITS)
                    .put((byte) WAYS_TO_WAIT.indexOf(item.getValue())));
    Sink.Inventory inventory = to.sink().inventory().orElse((name, records) -> {});
    try (Progress.Task task = workspace.progress().start(to.name() + ": reading", -1)) {
      Consumer<Sink.Stored> records =
          one -> {
            note(one);
            task.advance(1);
          };
      for (String name : source.names()) {
        if (inventory instanceof Sink.FullInventory full) {
          full.scan(name, records, this::note);
        } else {
          inventory.scan(name, records);
        }
      }
    }
  }

  private void note(Sink.Stored one) {
    byte[] id = Payloads.of(one.id());
    Payloads.put(
        seen.add(one.key(), 2 + Long.BYTES + Payloads.size(id))
            .put(STORED)
            .putLong(one.revision())
            .put((byte) (one.whole() ? 1 : 0)),
        id);
  }

  private void note(Sink.Chunk one) {
    seen.add(one.key(), 1 + Integer.BYTES + 3 * Long.BYTES)
        .put(CHUNK)
        .putInt(one.position())
        .putLong(ChunkDigest.of(one.text()))
        .putLong(ChunkDigest.of(one.title()))
        .putLong(ChunkDigest.of(one.readers()));
  }

  /**
   * Marks a key's finding. It goes by what the store says of the record, whatever the revision's
   * number.
   */
  void flag(Hash key) {
    seen.add(key, 1).put(FLAG);
  }

  /** Offers the findings in key order. */
  public void forEach(Consumer<Finding> findings) {
    Iterator<LedgerRecord> records =
        Pagination.iterator(
            Pagination.<LedgerRecord, Hash>pages(
                Hash.ZERO,
                after ->
                    source.read(transaction -> transaction.records().page(after, Pagination.SIZE)),
                LedgerRecord::key));
    LedgerRecord record = records.hasNext() ? records.next() : null;
    Cursor cursor = seen.read();
    List<Sighting> batch = new ArrayList<>();
    int chunks = 0;
    for (boolean more = cursor.next(); more || record != null; ) {
      LedgerRecord mine =
          record != null && (!more || record.key().compareTo(cursor.key()) <= 0) ? record : null;
      Sighting sighting = new Sighting(mine == null ? cursor.key() : mine.key(), mine);
      for (; more && cursor.key().equals(sighting.key); more = cursor.next()) {
        read(cursor.payload(), sighting);
      }
      batch.add(sighting);
      chunks += sighting.chunks.size();
      if (batch.size() == MOST_RECORDS || chunks >= MOST_CHUNKS) {
        judge(batch, findings);
        batch.clear();
        chunks = 0;
      }
      if (mine != null) {
        record = records.hasNext() ? records.next() : null;
      }
    }
    judge(batch, findings);
  }

  private static void read(ByteBuffer in, Sighting sighting) {
    switch (in.get()) {
      case STORED ->
          sighting.stored.add(new Stored(in.getLong(), in.get() == 1, Payloads.text(in)));
      case CHUNK ->
          sighting.chunks.add(new Chunk(in.getInt(), in.getLong(), in.getLong(), in.getLong()));
      case WAITS -> sighting.waits = WAYS_TO_WAIT.get(in.get());
      default -> sighting.flagged = true;
    }
  }

  private void judge(List<Sighting> batch, Consumer<Finding> findings) {
    TreeMap<Hash, Sighting> toRead = new TreeMap<>();
    for (Sighting one : batch) {
      one.moved = one.record != null && one.record.lastEvent() > settled;
      one.held = withoutText(one);
      // A record that waits to be added again may be waiting because its pieces are another
      // model's.
      boolean comparable = readsText && (one.waits != Outbox.Wait.ADDITION || one.flagged);
      if (comparable && !one.moved && (one.held == Held.SAME || one.held == Held.PART)) {
        toRead.put(one.key, one);
      }
    }
    compareTexts(toRead);
    for (Sighting one : batch) {
      String id =
          one.record != null
              ? one.record.id()
              : one.stored.stream().map(Stored::id).findFirst().orElse(one.key.toString());
      findings.accept(
          new Finding(one.key, one.record, id, one.held, one.waits, one.moved, one.flagged));
    }
  }

  private Held withoutText(Sighting one) {
    LedgerRecord record = one.record;
    if (one.stored.isEmpty() && one.chunks.isEmpty()) {
      return Held.NOTHING;
    }
    if (record == null || !record.isLive()) {
      return Held.GHOST;
    }
    if (!(one.flagged && readsText)
        && one.stored.stream().anyMatch(stored -> stored.revision() != record.revision())) {
      return Held.OTHER_REVISION;
    }
    long readers = ChunkDigest.of(record.readers());
    if (one.chunks.stream()
        .anyMatch(chunk -> chunk.position() < 0 || differ(chunk.readers(), readers))) {
      return Held.OTHER_READERS;
    }
    if (one.stored.stream()
        .anyMatch(stored -> ChunkDigest.of(stored.id()) != ChunkDigest.of(record.id()))) {
      return Held.OTHER_TEXT;
    }
    return one.stored.stream().allMatch(Stored::whole) ? Held.SAME : Held.PART;
  }

  /** Makes the chunks again as a delivery would, so nothing but the ledger needs to be believed. */
  private void compareTexts(NavigableMap<Hash, Sighting> left) {
    while (!left.isEmpty()) {
      PreparedBatch preparedBatch =
          builder.pack(
              source,
              (last, reader, limit) ->
                  reader.among(
                      (last == null ? left : left.tailMap(last.key(), false))
                          .keySet().stream().limit(limit).toList()),
              MOST_RECORDS,
              Deliverer.BYTES);
      if (preparedBatch.items().isEmpty()) {
        return;
      }
      for (PreparedChange change : preparedBatch.parcels()) {
        if (change.change() instanceof Sink.Put put) {
          compareText(requireNonNull(left.get(put.key())), put.revision());
        }
      }
      left.headMap(preparedBatch.lastKey(), true).clear();
    }
  }

  private void compareText(Sighting one, Sink.Revision revision) {
    if (revision.number() != requireNonNull(one.record).revision()) {
      one.moved = true;
      return;
    }
    Embedder model = embedder;
    List<String> pieces =
        model == null
            ? revision.chunks()
            : revision.chunks().stream().flatMap(chunk -> model.fit(chunk).stream()).toList();
    long title = ChunkDigest.of(revision.title());
    BitSet positions = new BitSet();
    for (Chunk chunk : one.chunks) {
      if (chunk.position() >= pieces.size()
          || chunk.text() != ChunkDigest.of(pieces.get(chunk.position()))
          || differ(chunk.title(), title)) {
        one.held = Held.OTHER_TEXT;
        return;
      }
      positions.set(chunk.position());
    }
    one.held = positions.cardinality() < pieces.size() ? Held.PART : one.held;
  }

  private static boolean differ(long stored, long wanted) {
    return stored != ChunkDigest.UNKNOWN && stored != wanted;
  }

  @Override
  public void close() {
    seen.close();
  }
}
