package dev.staygone.deliver;

import static java.util.Objects.requireNonNull;

import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Outbox;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceCatalog;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.processing.Embedder;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import dev.staygone.storage.Pagination;
import dev.staygone.work.Progress;
import dev.staygone.workspace.Workspace;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads one source's records back from a store while deliveries continue, and compares each with
 * the ledger.
 */
public final class StoreComparison implements AutoCloseable {
  private static final int MOST_RECORDS = 500;
  private static final int MOST_CHUNKS = 50_000;

  private final SourceLedger source;
  private final RegisteredSink to;
  private final BatchBuilder builder;
  private final @Nullable Embedder embedder;
  private final Workspace workspace;
  private final StoreSnapshot snapshot;
  private final long settled;
  private final boolean readsText;

  /** What a store has of a record. */
  public enum Held {
    NOTHING,
    SAME,
    /** Only some of the right chunks. */
    PART,
    /** The right revision and readers, with another text, title, field or ID. */
    OTHER_TEXT,
    OTHER_READERS,
    OTHER_REVISION,
    /** Something of a record that is not live. */
    GHOST
  }

  /**
   * One key that the ledger or the store has.
   *
   * @param id the ID in the ledger, or else the one in the store
   * @param waits why the key was in the outbox when the comparison began
   * @param moved whether the record has changed since, so that either state is correct in the store
   */
  public record Finding(
      Hash key,
      @Nullable LedgerRecord record,
      String id,
      Held held,
      Outbox.@Nullable Wait waits,
      boolean moved,
      boolean flagged) {}

  /** One key on both sides, and the result of comparing them so far. */
  private static final class Pair {
    final StoredRecord stored;
    final @Nullable LedgerRecord record;
    Held held = Held.NOTHING;
    boolean moved;

    Pair(StoredRecord stored, @Nullable LedgerRecord record) {
      this.stored = stored;
      this.record = record;
    }

    Finding finding() {
      String id =
          record != null
              ? record.id()
              : stored.revisions.stream()
                  .map(StoredRecord.Revision::id)
                  .findFirst()
                  .orElse(stored.key.toString());
      return new Finding(stored.key, record, id, held, stored.waits, moved, stored.flagged);
    }
  }

  /** The embedder is null unless this sink takes vectors. */
  StoreComparison(
      SourceLedger source,
      RegisteredSink to,
      BatchBuilder builder,
      ChunkRenewal renewal,
      @Nullable Embedder embedder,
      Workspace workspace) {
    this.source = source;
    this.to = to;
    this.builder = builder;
    this.embedder = embedder;
    this.workspace = workspace;
    this.settled = source.read(ReadTransaction::state).counter();
    this.snapshot = new StoreSnapshot(workspace);
    // A store that has not been queued for this config still has the chunks of another.
    SourceCatalog.SinkEntry store = source.read(tx -> tx.catalog().sink(to.id()));
    this.readsText =
        to.sink().inventory().orElse(null) instanceof Sink.FullInventory
            && Objects.equals(store.space(), embedder == null ? null : embedder.space().name())
            && to.sink().layout().equals(store.layout())
            && source.read(renewal::hasSettings);
  }

  /** The sequence number at the start. Later changes may reach the store while it is read. */
  public long settled() {
    return settled;
  }

  /** What was read before a failure can still be compared. */
  public void readStore() {
    Pagination.<Map.Entry<Hash, Outbox.Wait>, Hash>items(
            Hash.ZERO,
            after -> source.read(tx -> tx.outbox().waits(to.id(), after, Pagination.SIZE)),
            Map.Entry::getKey)
        .forEachOrdered(item -> snapshot.add(item.getKey(), item.getValue()));
    Sink.Inventory inventory = to.sink().inventory().orElse((name, records) -> {});
    try (Progress.Task task = workspace.progress().start(to.name() + ": reading", -1)) {
      Consumer<Sink.Stored> records =
          stored -> {
            snapshot.add(stored);
            task.advance(1);
          };
      for (String name : source.names()) {
        if (inventory instanceof Sink.FullInventory full) {
          full.scan(name, records, snapshot::add);
        } else {
          inventory.scan(name, records);
        }
      }
    }
  }

  /** Flags a key. Its finding then depends on the stored text, whatever the revision's number. */
  void flag(Hash key) {
    snapshot.flag(key);
  }

  /** Passes on the findings in key order. */
  public void forEach(Consumer<Finding> findings) {
    Iterator<LedgerRecord> records =
        Pagination.iterator(
            Pagination.<LedgerRecord, Hash>pages(
                Hash.ZERO,
                after -> source.read(tx -> tx.records().page(after, Pagination.SIZE)),
                LedgerRecord::key));
    Iterator<StoredRecord> inStore = snapshot.read();
    LedgerRecord record = nextOrNull(records);
    StoredRecord stored = nextOrNull(inStore);
    List<Pair> batch = new ArrayList<>();
    int chunks = 0;
    while (record != null || stored != null) {
      Pair pair;
      if (record != null && (stored == null || record.key().compareTo(stored.key) < 0)) {
        pair = new Pair(new StoredRecord(record.key()), record);
      } else {
        Hash key = requireNonNull(stored).key;
        pair = new Pair(stored, record != null && record.key().equals(key) ? record : null);
        stored = nextOrNull(inStore);
      }
      batch.add(pair);
      chunks += pair.stored.chunks.size();
      if (batch.size() == MOST_RECORDS || chunks >= MOST_CHUNKS) {
        compare(batch, findings);
        batch.clear();
        chunks = 0;
      }
      if (pair.record != null) {
        record = nextOrNull(records);
      }
    }
    compare(batch, findings);
  }

  private static <T> @Nullable T nextOrNull(Iterator<T> items) {
    return items.hasNext() ? items.next() : null;
  }

  private void compare(List<Pair> batch, Consumer<Finding> findings) {
    TreeMap<Hash, Pair> toRead = new TreeMap<>();
    for (Pair pair : batch) {
      StoredRecord stored = pair.stored;
      pair.moved = pair.record != null && pair.record.lastEvent() > settled;
      pair.held = stored.compareMetadata(pair.record, stored.flagged && readsText);
      // A record that is queued to be added again may still have another model's pieces.
      boolean comparable = readsText && (stored.waits != Outbox.Wait.ADDITION || stored.flagged);
      if (comparable && !pair.moved && (pair.held == Held.SAME || pair.held == Held.PART)) {
        toRead.put(stored.key, pair);
      }
    }
    compareTexts(toRead);
    batch.forEach(pair -> findings.accept(pair.finding()));
  }

  /** Rebuilds the chunks as a delivery would, so that the comparison trusts only the ledger. */
  private void compareTexts(NavigableMap<Hash, Pair> left) {
    while (!left.isEmpty()) {
      PreparedBatch batch =
          builder.prepare(
              source,
              (last, reader, limit) ->
                  reader.among(
                      (last == null ? left : left.tailMap(last.key(), false))
                          .keySet().stream().limit(limit).toList()),
              MOST_RECORDS,
              Deliverer.BYTES);
      if (batch.items().isEmpty()) {
        return;
      }
      batch.puts().forEach(put -> compareText(requireNonNull(left.get(put.key())), put.revision()));
      left.headMap(batch.lastKey(), true).clear();
    }
  }

  private void compareText(Pair pair, Sink.Revision revision) {
    if (revision.number() != requireNonNull(pair.record).revision()) {
      pair.moved = true;
      return;
    }
    Embedder model = embedder;
    List<String> pieces =
        model == null
            ? revision.chunks()
            : revision.chunks().stream().flatMap(chunk -> model.fit(chunk).stream()).toList();
    pair.held = pair.stored.compareText(revision, pieces).orElse(pair.held);
  }

  @Override
  public void close() {
    snapshot.close();
  }
}
