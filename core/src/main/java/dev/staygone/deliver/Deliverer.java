package dev.staygone.deliver;

import static java.util.Objects.requireNonNullElse;

import dev.staygone.ledger.Catalog;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Locks;
import dev.staygone.ledger.Outbox;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.Transaction;
import dev.staygone.ledger.Waits;
import dev.staygone.spi.Embedder;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Progress;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Works off one sink's outbox. A key stays there until it is acknowledged, and only the holder of
 * the sink's lock writes, so a key has one deliverer at a time and a dead one's keys are simply
 * still queued.
 */
public final class Deliverer {
  private static final int URGENT_ROWS = 10_000;
  private static final int ROWS = 5000;
  static final int BYTES = 4 << 20;
  private static final int BYTES_TO_EMBED = 256 << 10;

  /** How many batches of new changes may go ahead of each batch of an embedding backlog. */
  private static final int BATCHES_AHEAD = 4;

  private static final int SMALLEST_SLICE = 16;
  private static final Duration SLICE_TIME = Duration.ofMillis(300);
  private static final Duration FIRST_RETRY = Duration.ofMinutes(5);
  private static final Duration LONGEST_RETRY = Duration.ofHours(24);

  private final Ledger ledger;
  private final Destination to;
  private final Packer packer;
  private final @Nullable Embedding embedding;
  private final @Nullable String space;
  private final Progress progress;
  private final Map<Integer, Long> latestFences = new HashMap<>();
  private final Map<String, Long> deadLetters = new HashMap<>();
  private int slice = SMALLEST_SLICE;
  private long delivered;
  private long refused;
  private boolean claimed;

  /** The embedder is null unless this sink takes vectors. */
  Deliverer(
      Ledger ledger,
      Destination to,
      Packer packer,
      @Nullable Embedder embedder,
      Progress progress) {
    this.ledger = ledger;
    this.to = to;
    this.packer = packer;
    this.embedding = embedder == null ? null : new Embedding(embedder);
    this.space = embedder == null ? null : embedder.space().name();
    this.progress = progress;
  }

  /** Delivers deletions and narrowings, which need no parser. */
  public void deliverUrgent() {
    withdraw();
    checkRefusals();
  }

  /**
   * Delivers everything that is due, with the urgent first and again between batches.
   *
   * @param checkStore whether to look for a lost store even if nothing is due
   */
  public void deliverAll(boolean checkStore) {
    if (checkStore) {
      holdingSink(
          () -> {
            claim();
            followSpace(ledger.read(shared -> shared.catalog().sink(to.name())).orElseThrow());
          });
    }
    withdraw();
    for (SourceLedger source : ledger.sources()) {
      if (!source
          .read(tables -> tables.outbox().due(to.id(), ledger.now(), Hash.ZERO, 1))
          .isEmpty()) {
        deliverContent(source);
      }
    }
    checkRefusals();
    checkEmbedding();
  }

  /** Binds the store to the ledger, and queues everything for one that is new. */
  public void checkStore() {
    holdingSink(this::claim);
  }

  long delivered() {
    return delivered;
  }

  /** How many of a source's records this deliverer could not process. */
  long deadLetters(String source) {
    return deadLetters.getOrDefault(source, 0L);
  }

  private void deliverContent(SourceLedger source) {
    long backlog = source.read(tables -> tables.outbox().backlog(to.id()));
    try (Progress.Task task =
        progress.start(source.name() + ": delivering to " + to.name(), backlog)) {
      int rows = embedding == null ? ROWS : embedding.piecesInBatch();
      for (Hash after = Hash.ZERO; ; withdraw()) {
        if (embedding != null) {
          ledger.sources().forEach(any -> deliverNewest(any, rows));
        }
        Hash from = after;
        List<Outbox.Item> items =
            deliverBatch(source, outbox -> outbox.due(to.id(), ledger.now(), from, rows));
        if (items.isEmpty()) {
          return;
        }
        after = items.get(items.size() - 1).key();
        task.advance(items.size());
      }
    }
  }

  /** Search hides an edited record until it is delivered, and a backlog can take hours to embed. */
  private void deliverNewest(SourceLedger source, int rows) {
    long latest = source.read(tables -> tables.outbox().latestFence());
    long seen = requireNonNullElse(latestFences.put(source.id(), latest), latest);
    long before = latest + 1;
    for (int batch = 0; batch < BATCHES_AHEAD && before > seen + 1; batch++) {
      long upTo = before;
      List<Outbox.Item> items =
          deliverBatch(source, outbox -> outbox.newest(to.id(), ledger.now(), seen, upTo, rows));
      before = items.isEmpty() ? seen : items.get(items.size() - 1).fence();
    }
  }

  /** Returns those of the chosen items that were dealt with. */
  private List<Outbox.Item> deliverBatch(
      SourceLedger source, Function<Outbox, List<Outbox.Item>> choose) {
    // A lock of its own, so that two processes do not pack the same batch and no deletion waits for
    // a parser or a model.
    try (Locks.Held unused = ledger.locks().acquire("pack-" + to.id())) {
      Packed batch =
          embedding == null
              ? packer.pack(source, choose, BYTES)
              : embedding.addVectors(source, packer.pack(source, choose, BYTES_TO_EMBED).parcels());
      sendInSlices(source, batch.parcels());
      return batch.items();
    }
  }

  /** A vector index can take seconds over one batch, which no deletion should wait for. */
  private void sendInSlices(SourceLedger source, List<Parcel> parcels) {
    List<Parcel> left = parcels;
    while (embedding != null && left.size() > slice) {
      List<Parcel> some = left.subList(0, slice);
      left = left.subList(slice, left.size());
      Instant began = ledger.now();
      holdingSink(() -> sendUnmoved(source, some));
      Duration took = Duration.between(began, ledger.now());
      if (took.compareTo(SLICE_TIME) > 0) {
        slice = Math.max(SMALLEST_SLICE, slice / 2);
      } else if (took.compareTo(SLICE_TIME.dividedBy(2)) < 0) {
        slice *= 2;
      }
      withdraw();
    }
    List<Parcel> last = left;
    if (!last.isEmpty()) {
      holdingSink(() -> sendUnmoved(source, last));
    }
  }

  private record Current(Catalog.SinkEntry sink, Map<Hash, Outbox.Item> items) {}

  /** Packing takes time, in which a record may have been deleted. */
  private void sendUnmoved(SourceLedger source, List<Parcel> batch) {
    List<Hash> keys = batch.stream().map(parcel -> parcel.item().key()).toList();
    Current current =
        source.read(
            tables ->
                new Current(
                    tables.catalog().sink(to.name()).orElseThrow(),
                    tables.outbox().find(to.id(), keys)));
    followSpace(current.sink());
    send(
        source,
        batch.stream()
            .filter(
                parcel -> {
                  Outbox.Item item = current.items().get(parcel.item().key());
                  return item != null && item.fence() == parcel.item().fence();
                })
            .toList());
  }

  private void withdraw() {
    for (SourceLedger source : ledger.sources()) {
      Hash after = Hash.ZERO;
      while (!urgent(source, after, 1).isEmpty()) {
        try (Locks.Held unused = ledger.locks().acquire(to.lock())) {
          List<Parcel> batch = urgent(source, after, URGENT_ROWS);
          send(source, batch);
          after = batch.isEmpty() ? after : batch.get(batch.size() - 1).item().key();
        }
      }
    }
  }

  private List<Parcel> urgent(SourceLedger source, Hash after, int limit) {
    return source.read(
        tables -> {
          List<Outbox.Item> items = tables.outbox().urgent(to.id(), after, limit);
          Map<Hash, LedgerRecord> records =
              tables.records().find(items.stream().map(Outbox.Item::key).toList());
          records.values().removeIf(record -> !record.isLive());
          return items.stream()
              .map(item -> Parcel.removal(item, records.containsKey(item.key()), null))
              .toList();
        });
  }

  /** Call it holding the sink's lock. */
  private void send(SourceLedger source, List<Parcel> batch) {
    if (batch.isEmpty()) {
      return;
    }
    claim();
    Set<Hash> failed = to.sink().apply(batch.stream().map(Parcel::change).toList());
    List<Parcel> done =
        batch.stream().filter(parcel -> !failed.contains(parcel.item().key())).toList();
    source.update(tx -> acknowledge(tx, done));
    refused += failed.size();
    delivered += done.stream().filter(Parcel::settles).count();
    deadLetters.merge(
        source.name(), done.stream().filter(parcel -> parcel.failure() != null).count(), Long::sum);
  }

  private void acknowledge(Transaction tx, List<Parcel> done) {
    tx.outbox()
        .acknowledge(to.id(), done.stream().filter(Parcel::settles).map(Parcel::item).toList());
    for (Parcel parcel : done) {
      if (!parcel.settles()) {
        Instant due =
            parcel.failure() == null
                ? Instant.EPOCH
                : tx.now().plus(backoff(parcel.item().attempts()));
        tx.outbox().requeue(tx, to.id(), parcel.item(), due, parcel.failure());
      }
    }
    if (tx.isPulled()) {
      // Its window is read from its passes, and a busy feed would add many waits a second.
      return;
    }
    done.stream()
        .filter(parcel -> !parcel.live())
        .map(parcel -> parcel.item().queuedAt())
        .min(Comparator.naturalOrder())
        .ifPresent(since -> tx.waits().add(tx.draw(), new Waits.Wait(since, tx.now(), to.name())));
  }

  private static Duration backoff(int attempts) {
    return Collections.min(
        List.of(FIRST_RETRY.multipliedBy(1L << Math.min(attempts, 16)), LONGEST_RETRY));
  }

  /** A store that is new, or was lost and made anew, gets every live record. */
  private void claim() {
    if (claimed) {
      return;
    }
    String store = to.sink().claim(ledger.id());
    if (!store.equals(
        ledger.read(shared -> shared.catalog().sink(to.name())).orElseThrow().store())) {
      backfill();
      ledger.write(shared -> shared.catalog().markBackfilled(to.id(), store));
    }
    claimed = true;
  }

  /**
   * Another model needs every record again. It is checked before each write, since a process with
   * another config may share the outbox.
   */
  private void followSpace(Catalog.SinkEntry entry) {
    if (!Objects.equals(space, entry.space())) {
      backfill();
      ledger.write(shared -> shared.catalog().markSpace(to.id(), space));
    }
  }

  private void backfill() {
    ledger.sources().forEach(source -> source.update(tx -> tx.outbox().backfill(tx, to.id())));
  }

  private void checkEmbedding() {
    Problem problem = embedding == null ? null : embedding.problem().orElse(null);
    if (problem != null) {
      if (problem.isBadInput()) {
        // The model behind the name has changed, so the next start must ask again.
        ledger.write(shared -> shared.catalog().markChecked(null));
      }
      throw problem;
    }
  }

  private void checkRefusals() {
    if (refused > 0) {
      throw Problem.failed(
          "Sink '%s' did not take some changes, which stay in the outbox.".formatted(to.name()),
          "Check the sink's own log, then run: staygone sync");
    }
  }

  /** Runs some work with no delivery in flight. */
  public void holdingSink(Runnable work) {
    try (Locks.Held unused = ledger.locks().acquire(to.lock())) {
      work.run();
    }
  }
}
