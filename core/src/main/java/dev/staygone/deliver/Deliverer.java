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
import dev.staygone.parallel.Ahead;
import dev.staygone.spi.Embedder;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Progress;
import dev.staygone.sync.Workspace;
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
  private static final int ROWS = 10_000;
  static final int BYTES = 4 << 20;
  private static final int BYTES_TO_EMBED = 256 << 10;

  /** How many batches of new changes may go ahead of each batch of an embedding backlog. */
  private static final int BATCHES_AHEAD = 4;

  private static final Duration FIRST_RETRY = Duration.ofMinutes(5);
  private static final Duration LONGEST_RETRY = Duration.ofHours(24);

  private final Ledger ledger;
  private final Destination to;
  private final Packer packer;
  private final @Nullable Embedding embedding;
  private final @Nullable String space;
  private final Workspace workspace;
  private final Map<Integer, Long> latestFences = new HashMap<>();
  private final Map<String, Long> deadLetters = new HashMap<>();
  private Slicer slicer;
  private long delivered;
  private long refused;
  private boolean claimed;

  /** The embedder is null unless this sink takes vectors. */
  Deliverer(
      Ledger ledger,
      Destination to,
      Packer packer,
      @Nullable Embedder embedder,
      Workspace workspace) {
    this.ledger = ledger;
    this.to = to;
    this.packer = packer;
    this.embedding = embedder == null ? null : new Embedding(embedder);
    this.space = embedder == null ? null : embedder.space().name();
    this.workspace = workspace;
    this.slicer = embedder == null ? Slicer.none() : Slicer.forVectors();
  }

  /** Gives up some speed, so that no deletion waits long behind a backlog. A service does that. */
  public Deliverer inShortWrites() {
    slicer = embedding == null ? Slicer.forText() : slicer;
    return this;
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
        workspace.progress().start(source.name() + ": delivering to " + to.name(), backlog)) {
      if (embedding == null) {
        deliverText(source, task);
      } else {
        deliverVectors(source, embedding, task);
      }
    }
  }

  private void deliverText(SourceLedger source, Progress.Task task) {
    Function<Hash, Packed> packAfter =
        after ->
            packer.pack(source, outbox -> outbox.due(to.id(), ledger.now(), after, ROWS), BYTES);
    try (Locks.Held unused = turnToPack()) {
      for (Packed batch = packAfter.apply(Hash.ZERO); !batch.items().isEmpty(); ) {
        Hash last = batch.lastKey();
        // The next is packed while this one is sent, unless both might not fit in memory.
        try (Ahead<Packed> next =
            batch.characters() > 2L * BYTES ? null : workspace.ahead(() -> packAfter.apply(last))) {
          sendInSlices(source, batch);
          task.advance(batch.items().size());
          withdraw();
          batch = next == null ? packAfter.apply(last) : next.get();
        }
      }
    }
  }

  private void deliverVectors(SourceLedger source, Embedding model, Progress.Task task) {
    for (Hash after = Hash.ZERO; ; withdraw()) {
      ledger.sources().forEach(any -> deliverNewest(any, model));
      Hash from = after;
      List<Outbox.Item> items =
          embedAndSend(
              source,
              model,
              outbox -> outbox.due(to.id(), ledger.now(), from, model.piecesInBatch()));
      if (items.isEmpty()) {
        return;
      }
      after = items.get(items.size() - 1).key();
      task.advance(items.size());
    }
  }

  /** Search hides an edited record until it is delivered, and a backlog can take hours to embed. */
  private void deliverNewest(SourceLedger source, Embedding model) {
    long latest = source.read(tables -> tables.outbox().latestFence());
    long seen = requireNonNullElse(latestFences.put(source.id(), latest), latest);
    long before = latest + 1;
    for (int batch = 0; batch < BATCHES_AHEAD && before > seen + 1; batch++) {
      long upTo = before;
      List<Outbox.Item> items =
          embedAndSend(
              source,
              model,
              outbox -> outbox.newest(to.id(), ledger.now(), seen, upTo, model.piecesInBatch()));
      before = items.isEmpty() ? seen : items.get(items.size() - 1).fence();
    }
  }

  /** Returns those of the chosen items that were dealt with. */
  private List<Outbox.Item> embedAndSend(
      SourceLedger source, Embedding model, Function<Outbox, List<Outbox.Item>> choose) {
    try (Locks.Held unused = turnToPack()) {
      Packed batch = model.addVectors(source, packer.pack(source, choose, BYTES_TO_EMBED));
      sendInSlices(source, batch);
      return batch.items();
    }
  }

  /** Not the sink's own lock, so that no deletion waits for a parser or a model. */
  private Locks.Held turnToPack() {
    return ledger.locks().acquire("pack-" + to.id());
  }

  private void sendInSlices(SourceLedger source, Packed batch) {
    for (List<Parcel> left = batch.parcels(); !left.isEmpty(); ) {
      List<Parcel> some = left.subList(0, Math.min(left.size(), slicer.size()));
      left = left.subList(some.size(), left.size());
      Instant began = ledger.now();
      holdingSink(() -> sendUnmoved(source, some, batch.latestFence()));
      if (!left.isEmpty()) {
        slicer.took(Duration.between(began, ledger.now()));
        withdraw();
      }
    }
  }

  private record Current(Catalog.SinkEntry sink, List<Parcel> unmoved) {}

  /** Packing takes time, in which a record may have been deleted. */
  private void sendUnmoved(SourceLedger source, List<Parcel> batch, long packedAt) {
    Current current =
        source.read(
            tables ->
                new Current(
                    tables.catalog().sink(to.name()).orElseThrow(),
                    tables.outbox().latestFence() == packedAt
                        ? batch
                        : unmoved(tables.outbox(), batch)));
    followSpace(current.sink());
    send(source, current.unmoved());
  }

  private List<Parcel> unmoved(Outbox outbox, List<Parcel> batch) {
    Map<Hash, Outbox.Item> items =
        outbox.find(to.id(), batch.stream().map(parcel -> parcel.item().key()).toList());
    return batch.stream()
        .filter(
            parcel -> {
              Outbox.Item item = items.get(parcel.item().key());
              return item != null && item.fence() == parcel.item().fence();
            })
        .toList();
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
