package dev.staygone.deliver;

import dev.staygone.gate.State;
import dev.staygone.ledger.BreachCause;
import dev.staygone.ledger.Catalog;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Locks;
import dev.staygone.ledger.Outbox;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.Tables;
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
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes to one sink while it holds that sink's lock, and acknowledges what the sink took. */
final class Courier {
  private static final int URGENT_ROWS = 10_000;
  private static final int MOST_SPLITS = 100;
  private static final Duration FIRST_RETRY = Duration.ofMinutes(5);
  private static final Duration LONGEST_RETRY = Duration.ofHours(24);

  private final Ledger ledger;
  private final Destination to;
  private final @Nullable String space;
  private final Map<String, Long> deadLetters = new HashMap<>();
  private long delivered;
  private long refused;
  private final StoreCheck check;
  private boolean claimed;
  private long lastBatch;

  /** The source's latest fence when the batch in hand was last compared with the ledger. */
  private long unmovedAt;

  private int splitsLeft = MOST_SPLITS;
  private @Nullable Problem refusal;
  private @Nullable Problem wrongSize;

  /** The space is that of the vectors that it will send, if any. */
  Courier(Ledger ledger, Destination to, @Nullable String space) {
    this.ledger = ledger;
    this.to = to;
    this.space = space;
    this.check = new StoreCheck(ledger, to);
  }

  long delivered() {
    return delivered;
  }

  long deadLetters(String source) {
    return deadLetters.getOrDefault(source, 0L);
  }

  private record Current(Catalog.SinkEntry sink, long latestFence, List<Parcel> unmoved) {}

  /** Packing takes time, in which a record may have been deleted. */
  void sendUnmoved(SourceLedger source, List<Parcel> batch, long packedAt) {
    holdingSink(
        () -> {
          claim();
          Current current =
              source.read(
                  tables -> {
                    long fence = tables.outbox().latestFence();
                    return new Current(
                        tables.catalog().sink(to.id()),
                        fence,
                        fence == packedAt ? batch : unmoved(tables.outbox(), batch));
                  });
          unmovedAt = current.latestFence();
          followSpace(current.sink());
          // What the ledger has may be what the store has since deleted.
          send(source, current.sink().ahead() || wrongSize != null ? List.of() : current.unmoved());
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

  /** Has old text go without waiting for the new, since an edit may be a redaction. */
  void withdrawEdits() {
    ledger
        .sources()
        .forEach(source -> withdrawEdits(source, tables -> Instant.ofEpochMilli(Long.MAX_VALUE)));
  }

  private void withdrawEdits(SourceLedger source, Function<Tables, Instant> upTo) {
    if (source.read(
        tables ->
            tables
                .outbox()
                .oldestStale(to.id())
                .filter(since -> !since.isAfter(upTo.apply(tables)))
                .isPresent())) {
      source.update(tx -> tx.outbox().withdrawStale(to.id(), upTo.apply(tx)));
    }
  }

  /**
   * Sends every deletion and narrowing, and withdraws the text of edits that have waited too long.
   */
  void withdraw() {
    for (SourceLedger source : ledger.sources()) {
      withdrawEdits(source, tables -> ledger.now().minus(Delivery.patience(tables)));
      Hash after = Hash.ZERO;
      while (!urgent(source, after, 1).isEmpty()) {
        try (Locks.Held unused = ledger.locks().acquire(to.lock())) {
          claim();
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

  /**
   * Call it holding the sink's lock. The claim must come before the batch is read, since it may
   * move the fences.
   */
  private void send(SourceLedger source, List<Parcel> batch) {
    if (batch.isEmpty()) {
      return;
    }
    Set<Hash> failed = apply(source, batch.stream().map(Parcel::change).toList());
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
          if (lastBatch > 0 && failed.size() < batch.size()) {
            tx.stores().markLanded(to.id(), lastBatch);
          }
        });
    refused += failed.size();
    delivered += settled.size();
    deadLetters.merge(
        source.name(),
        removals.stream().filter(parcel -> parcel.failure() != null).count(),
        Long::sum);
  }

  /**
   * A row that the store will not give up must not keep the other deletions of its batch waiting.
   */
  private Set<Hash> apply(SourceLedger source, List<Sink.Change> changes) {
    try {
      return applyWhole(source, changes);
    } catch (Problem problem) {
      if (!(problem.getCause() instanceof Sink.Refusal)) {
        throw problem;
      }
      refusal = problem;
    }
    if (changes.size() == 1 || splitsLeft-- <= 0) {
      return changes.stream().map(Sink.Change::key).collect(Collectors.toSet());
    }
    int half = changes.size() / 2;
    Set<Hash> failed = new HashSet<>(apply(source, changes.subList(0, half)));
    failed.addAll(apply(source, changes.subList(half, changes.size())));
    return failed;
  }

  private Set<Hash> applyWhole(SourceLedger source, List<Sink.Change> changes) {
    Sink.Marks marks = to.sink().marks().orElse(null);
    if (marks == null) {
      return to.sink().apply(withoutErased(source, changes));
    }
    lastBatch = ledger.write(shared -> shared.stores().beginBatch(to.id(), source.id(), lastBatch));
    return marks.apply(withoutErased(source, changes), lastBatch);
  }

  /**
   * The last look before a batch leaves. A request may have committed while it waited for the
   * ledger's lock, or between the parts of a batch that was split.
   */
  private List<Sink.Change> withoutErased(SourceLedger source, List<Sink.Change> changes) {
    List<Hash> written =
        changes.stream().filter(Sink.Put.class::isInstance).map(Sink.Change::key).toList();
    if (written.isEmpty()) {
      return changes;
    }
    Set<Hash> erased =
        source.read(
            tables ->
                tables.outbox().latestFence() == unmovedAt
                    ? Set.<Hash>of()
                    : tables.records().find(written).values().stream()
                        .filter(record -> record.state() == State.ERASED)
                        .map(LedgerRecord::key)
                        .collect(Collectors.toSet()));
    return changes.stream()
        .<Sink.Change>map(
            change ->
                erased.contains(change.key())
                    ? new Sink.Remove(change.key(), change.fence())
                    : change)
        .toList();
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
        .filter(parcel -> parcel.failure() == null)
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
          followSpace(check.entry());
        });
  }

  private void claim() {
    if (!claimed) {
      StoreCheck.Result found = check.run();
      lastBatch = found.lastBatch();
      wrongSize = found.wrongSize();
      claimed = true;
    }
  }

  /**
   * Another model needs every record again. It is checked before each write, since a process with
   * another config may share the outbox.
   */
  private void followSpace(Catalog.SinkEntry entry) {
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
    if (refused > 0) {
      throw refusal != null
          ? refusal
          : Problem.failed(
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
