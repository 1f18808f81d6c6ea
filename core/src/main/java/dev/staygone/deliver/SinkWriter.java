package dev.staygone.deliver;

import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Outbox;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceCatalog;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.storage.lock.Locks;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes to one sink while it holds that sink's lock, and acknowledges what the sink took. */
final class SinkWriter {
  private static final int URGENT_ROWS = 10_000;

  private final Ledger ledger;
  private final RegisteredSink to;
  private final @Nullable String space;
  private final StoreCheck check;
  private final BatchSender sender;
  private final Map<String, Long> deadLetters = new HashMap<>();
  private long delivered;
  private boolean claimed;
  private @Nullable Problem wrongSize;

  /** The space is that of the vectors that it will send, if any. */
  SinkWriter(Ledger ledger, RegisteredSink to, @Nullable String space) {
    this.ledger = ledger;
    this.to = to;
    this.space = space;
    this.check = new StoreCheck(ledger, to);
    this.sender = new BatchSender(ledger, to);
  }

  long delivered() {
    return delivered;
  }

  long deadLetters(String source) {
    return deadLetters.getOrDefault(source, 0L);
  }

  private record Current(
      SourceCatalog.SinkEntry sink, long latestFence, List<PreparedChange> unmoved) {}

  /** Packing takes time, in which a record may have been deleted. */
  void sendUnmoved(SourceLedger source, List<PreparedChange> batch, long packedAt) {
    holdingSink(
        () -> {
          claim();
          Current current =
              source.read(
                  transaction -> {
                    long fence = transaction.outbox().latestFence();
                    return new Current(
                        transaction.catalog().sink(to.id()),
                        fence,
                        fence == packedAt ? batch : unmoved(transaction.outbox(), batch));
                  });

          followSpace(current.sink());
          // What the ledger has may be what the store has since deleted.
          send(
              source,
              current.sink().ahead() || wrongSize != null ? List.of() : current.unmoved(),
              current.latestFence());
        });
  }

  private List<PreparedChange> unmoved(Outbox outbox, List<PreparedChange> batch) {
    Map<Hash, Outbox.Item> items =
        outbox.find(to.id(), batch.stream().map(PreparedChange::key).toList());
    return batch.stream()
        .filter(
            change -> {
              Outbox.Item item = items.get(change.key());
              return item != null && item.fence() == change.item().fence();
            })
        .toList();
  }

  /** Has old text go without waiting for the new, since an edit may be a redaction. */
  void withdrawEdits() {
    ledger
        .sources()
        .forEach(
            source -> withdrawEdits(source, transaction -> Instant.ofEpochMilli(Long.MAX_VALUE)));
  }

  private void withdrawEdits(SourceLedger source, Function<ReadTransaction, Instant> upTo) {
    if (source.read(
        transaction ->
            transaction
                .outbox()
                .oldestStale(to.id())
                .filter(since -> !since.isAfter(upTo.apply(transaction)))
                .isPresent())) {
      source.update(tx -> tx.outbox().withdrawStale(to.id(), upTo.apply(tx)));
    }
  }

  /**
   * Sends every deletion and narrowing, and withdraws the text of edits that have waited too long.
   */
  void withdraw() {
    for (SourceLedger source : ledger.sources()) {
      withdrawEdits(source, transaction -> ledger.now().minus(Delivery.patience(transaction)));
      Hash after = Hash.ZERO;
      while (!urgent(source, after, 1).isEmpty()) {
        try (Locks.Held unused = ledger.locks().acquire(to.lock())) {
          claim();
          List<PreparedChange> batch = urgent(source, after, URGENT_ROWS);
          send(source, batch, 0);
          after = batch.isEmpty() ? after : batch.get(batch.size() - 1).item().key();
        }
      }
    }
  }

  private List<PreparedChange> urgent(SourceLedger source, Hash after, int limit) {
    return source.read(
        transaction -> {
          List<Outbox.Item> items = transaction.outbox().urgent(to.id(), after, limit);
          Map<Hash, LedgerRecord> records =
              transaction.records().find(items.stream().map(Outbox.Item::key).toList());
          records.values().removeIf(record -> !record.isLive());
          return items.stream()
              .map(item -> PreparedChange.removal(item, records.containsKey(item.key()), null))
              .toList();
        });
  }

  /**
   * Call it holding the sink's lock. The claim must come before the batch is read, since it may
   * move the fences.
   */
  private void send(SourceLedger source, List<PreparedChange> batch, long checkedAt) {
    if (batch.isEmpty()) {
      return;
    }
    Set<Hash> failed =
        sender.send(source, batch.stream().map(PreparedChange::change).toList(), checkedAt);
    Acknowledgement accepted = Acknowledgement.of(batch, failed);
    source.update(
        tx -> {
          accepted.record(tx, to.id());
          if (sender.lastBatch() > 0 && failed.size() < batch.size()) {
            tx.stores().markLanded(to.id(), sender.lastBatch());
          }
        });
    delivered += accepted.finished().size();
    deadLetters.merge(source.name(), accepted.deadLetters(), Long::sum);
  }

  void checkStore() {
    holdingSink(this::claim);
  }

  void checkStoreAndSpace() {
    holdingSink(
        () -> {
          claim();
          followSpace(check.entry());
        });
  }

  private void claim() {
    if (!claimed) {
      StoreCheck.Result found = check.run();
      sender.resumeAfter(found.lastBatch());
      wrongSize = found.wrongSize();
      claimed = true;
    }
  }

  /**
   * Another model needs every record again. It is checked before each write, since a process with
   * another config may share the outbox.
   */
  private void followSpace(SourceCatalog.SinkEntry entry) {
    if (!Objects.equals(space, entry.space())) {
      check.backfill();
      ledger.write(shared -> shared.catalog().markSpace(to.id(), space));
    }
  }

  /** Why the store takes only removals, once a claim has found that. */
  Optional<Problem> wrongSize() {
    return Optional.ofNullable(wrongSize);
  }

  void checkRefusals() {
    sender.checkRefusals();
  }

  void holdingSink(Runnable work) {
    try (Locks.Held unused = ledger.locks().acquire(to.lock())) {
      work.run();
    }
  }
}
