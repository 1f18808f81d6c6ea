package dev.staygone.deliver;

import static java.util.Objects.requireNonNullElse;

import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.Locks;
import dev.staygone.ledger.Outbox;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.parallel.Ahead;
import dev.staygone.spi.Embedder;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Progress;
import dev.staygone.sync.Workspace;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Works off one sink's outbox. A key stays there until it is acknowledged, and only the holder of
 * the sink's lock writes, so a key has one deliverer at a time and a dead one's keys are simply
 * still queued.
 */
public final class Deliverer {
  static final int ROWS = 10_000;
  static final int BYTES = 4 << 20;
  private static final int BYTES_TO_EMBED = 256 << 10;

  /** How many batches of new changes may go ahead of each batch of an embedding backlog. */
  private static final int BATCHES_AHEAD = 4;

  private final Ledger ledger;
  private final Destination to;
  private final Packer packer;
  private final @Nullable Embedding embedding;
  private final Courier courier;
  private final @Nullable Embedder embedder;
  private final Workspace workspace;
  private final Map<Integer, Long> latestFences = new HashMap<>();
  private Slicer slicer;
  private boolean recovered;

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
    this.embedder = embedder;
    this.embedding = embedder == null ? null : new Embedding(embedder);
    this.courier = new Courier(ledger, to, embedder == null ? null : embedder.space().name());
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
    courier.withdraw();
    courier.checkRefusals();
  }

  /**
   * Delivers everything that is due, with the urgent first and again between batches.
   *
   * @param checkStore whether to look for a lost store even if nothing is due
   */
  public void deliverAll(boolean checkStore) {
    if (checkStore) {
      courier.checkStoreAndSpace();
    }
    courier.withdraw();
    do {
      for (SourceLedger source : ledger.sources()) {
        if (!source
            .read(tables -> tables.backlog().due(to.id(), ledger.now(), Hash.ZERO, 1))
            .isEmpty()) {
          checkStore();
          if (courier.wrongSize().isEmpty()) {
            deliverContent(source);
          }
        }
      }
    } while (recover());
    if (courier.wrongSize().isPresent() || (embedding != null && embedding.problem().isPresent())) {
      // The next round may be a long way off.
      courier.withdrawEdits();
      courier.withdraw();
    }
    courier.checkRefusals();
    courier
        .wrongSize()
        .ifPresent(
            problem -> {
              throw problem;
            });
    checkEmbedding();
  }

  /** Binds the store to the ledger, and queues everything for one that is new. */
  public void checkStore() {
    courier.checkStore();
    recover();
  }

  private boolean recover() {
    if (!Recovery.run(ledger, to, this::comparison)) {
      return false;
    }
    recovered = true;
    courier.withdraw();
    return true;
  }

  /** Whether it withdrew records from the ledger, which the other sinks must then hear of. */
  boolean hasRecovered() {
    return recovered;
  }

  /** The caller closes it. */
  public StoreComparison comparison(SourceLedger source) {
    return new StoreComparison(source, to, packer, embedder, workspace);
  }

  long delivered() {
    return courier.delivered();
  }

  /** How many of a source's records this deliverer could not process. */
  long deadLetters(String source) {
    return courier.deadLetters(source);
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
    Function<Hash, Packed> packAfter = after -> packer.pack(source, dueAfter(after), ROWS, BYTES);
    try (Locks.Held unused = turnToPack()) {
      for (Packed batch = packAfter.apply(Hash.ZERO); !batch.items().isEmpty(); ) {
        Hash last = batch.lastKey();
        // The next is packed while this one is sent, unless both might not fit in memory.
        try (Ahead<Packed> next =
            batch.characters() > 2L * BYTES ? null : workspace.ahead(() -> packAfter.apply(last))) {
          sendInSlices(source, batch);
          task.advance(batch.items().size());
          courier.withdraw();
          batch = next == null ? packAfter.apply(last) : next.get();
        }
      }
    }
  }

  private void deliverVectors(SourceLedger source, Embedding model, Progress.Task task) {
    for (Hash after = Hash.ZERO; ; courier.withdraw()) {
      ledger.sources().forEach(any -> deliverNewest(any, model));
      List<Outbox.Item> items = embedAndSend(source, model, dueAfter(after));
      if (items.isEmpty()) {
        return;
      }
      after = items.get(items.size() - 1).key();
      task.advance(items.size());
    }
  }

  private Packer.Choice dueAfter(Hash key) {
    return (last, backlog, limit) ->
        backlog.due(to.id(), ledger.now(), last == null ? key : last.key(), limit);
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
              (last, backlog, limit) ->
                  backlog.newest(
                      to.id(), ledger.now(), seen, last == null ? upTo : last.fence(), limit));
      before = items.isEmpty() ? seen : items.get(items.size() - 1).fence();
    }
  }

  /** Returns those of the chosen items that were dealt with. */
  private List<Outbox.Item> embedAndSend(
      SourceLedger source, Embedding model, Packer.Choice choice) {
    try (Locks.Held unused = turnToPack()) {
      Packed batch =
          model.addVectors(
              source, packer.pack(source, choice, model.piecesInBatch(), BYTES_TO_EMBED));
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
      courier.sendUnmoved(source, some, batch.latestFence());
      slicer.took(some.size(), Duration.between(began, ledger.now()));
      if (!left.isEmpty()) {
        courier.withdraw();
      }
    }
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

  /** Runs some work with no delivery in flight. */
  public void holdingSink(Runnable work) {
    courier.holdingSink(work);
  }
}
