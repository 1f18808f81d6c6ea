package dev.staygone.deliver;

import dev.staygone.ledger.BreachCause;
import dev.staygone.ledger.Catalog;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Locks;
import dev.staygone.ledger.Outbox;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.Transaction;
import dev.staygone.ledger.Waits;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Sink;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes to one sink while it holds that sink's lock, and acknowledges what the sink took. */
final class Courier {
  private static final int URGENT_ROWS = 10_000;
  private static final Duration FIRST_RETRY = Duration.ofMinutes(5);
  private static final Duration LONGEST_RETRY = Duration.ofHours(24);

  private final Ledger ledger;
  private final Destination to;
  private final @Nullable String space;
  private final Map<String, Long> deadLetters = new HashMap<>();
  private long delivered;
  private long refused;
  private boolean claimed;

  /** The space is that of the vectors that it will send, if any. */
  Courier(Ledger ledger, Destination to, @Nullable String space) {
    this.ledger = ledger;
    this.to = to;
    this.space = space;
  }

  long delivered() {
    return delivered;
  }

  long deadLetters(String source) {
    return deadLetters.getOrDefault(source, 0L);
  }

  private record Current(Catalog.SinkEntry sink, List<Parcel> unmoved) {}

  /** Packing takes time, in which a record may have been deleted. */
  void sendUnmoved(SourceLedger source, List<Parcel> batch, long packedAt) {
    holdingSink(
        () -> {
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
        });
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

  /** Sends every deletion and narrowing. */
  void withdraw() {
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
    List<Outbox.Item> settled = new ArrayList<>(batch.size());
    List<Parcel> removals = new ArrayList<>();
    for (Parcel parcel : batch) {
      if (failed.contains(parcel.item().key())) {
        continue;
      }
      if (parcel.settles()) {
        settled.add(parcel.item());
      }
      if (parcel.change() instanceof Sink.Remove) {
        removals.add(parcel);
      }
    }
    source.update(
        tx -> {
          tx.outbox().acknowledge(to.id(), settled);
          removals.stream().filter(Parcel::live).forEach(parcel -> requeue(tx, parcel));
          noteWait(tx, removals);
        });
    refused += failed.size();
    delivered += settled.size();
    deadLetters.merge(
        source.name(),
        removals.stream().filter(parcel -> parcel.failure() != null).count(),
        Long::sum);
  }

  private void requeue(Transaction tx, Parcel parcel) {
    Instant due =
        parcel.failure() == null ? Instant.EPOCH : tx.now().plus(backoff(parcel.item().attempts()));
    tx.outbox().requeue(tx, to.id(), parcel.item(), due, parcel.failure());
  }

  private static Duration backoff(int attempts) {
    return Collections.min(
        List.of(FIRST_RETRY.multipliedBy(1L << Math.min(attempts, 16)), LONGEST_RETRY));
  }

  private void noteWait(Transaction tx, List<Parcel> removals) {
    if (tx.isPulled()) {
      // Its window is read from its passes, and a busy feed would add many waits a second.
      return;
    }
    removals.stream()
        .filter(parcel -> !parcel.live())
        .map(parcel -> parcel.item().queuedAt())
        .min(Comparator.naturalOrder())
        .ifPresent(
            since ->
                tx.waits()
                    .add(tx.draw(), new Waits.Wait(since, tx.now(), BreachCause.UNDELIVERED)));
  }

  void checkStore() {
    holdingSink(this::claim);
  }

  void checkStoreAndSpace() {
    holdingSink(
        () -> {
          claim();
          followSpace(entry());
        });
  }

  /** A store that is new, or was lost and made anew, gets every live record. */
  private void claim() {
    if (claimed) {
      return;
    }
    String store = to.sink().claim(ledger.id());
    if (!store.equals(entry().store())) {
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

  private Catalog.SinkEntry entry() {
    return ledger.read(shared -> shared.catalog().sink(to.name())).orElseThrow();
  }

  private void backfill() {
    ledger.sources().forEach(source -> source.update(tx -> tx.outbox().backfill(tx, to.id())));
  }

  void checkRefusals() {
    if (refused > 0) {
      throw Problem.failed(
          "Sink '%s' did not take some changes, which stay in the outbox.".formatted(to.name()),
          "Check the sink's own log, then run: staygone sync");
    }
  }

  void holdingSink(Runnable work) {
    try (Locks.Held unused = ledger.locks().acquire(to.lock())) {
      work.run();
    }
  }
}
