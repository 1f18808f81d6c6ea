package dev.staygone.deliver;

import dev.staygone.gate.LifecycleState;
import dev.staygone.ledger.BreachCause;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Outbox;
import dev.staygone.ledger.ProofDelays;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceCatalog;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Sink;
import dev.staygone.storage.lock.Locks;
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
final class SinkWriter {
  private static final int URGENT_ROWS = 10_000;
  private static final int MOST_SPLITS = 100;
  private static final Duration FIRST_RETRY = Duration.ofMinutes(5);
  private static final Duration LONGEST_RETRY = Duration.ofHours(24);

  private final Ledger ledger;
  private final RegisteredSink to;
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
  SinkWriter(Ledger ledger, RegisteredSink to, @Nullable String space) {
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
          unmovedAt = current.latestFence();
          followSpace(current.sink());
          // What the ledger has may be what the store has since deleted.
          send(source, current.sink().ahead() || wrongSize != null ? List.of() : current.unmoved());
        });
  }

  private List<PreparedChange> unmoved(Outbox outbox, List<PreparedChange> batch) {
    Map<Hash, Outbox.Item> items =
        outbox.find(
            to.id(), batch.stream().map(preparedChange -> preparedChange.item().key()).toList());
    return batch.stream()
        .filter(
            preparedChange -> {
              Outbox.Item item = items.get(preparedChange.item().key());
              return item != null && item.fence() == preparedChange.item().fence();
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
          send(source, batch);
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
  private void send(SourceLedger source, List<PreparedChange> batch) {
    if (batch.isEmpty()) {
      return;
    }
    Set<Hash> failed = apply(source, batch.stream().map(PreparedChange::change).toList());
    List<Outbox.Item> settled = new ArrayList<>(batch.size());
    List<PreparedChange> removals = new ArrayList<>();
    for (PreparedChange preparedChange : batch) {
      if (failed.contains(preparedChange.item().key())) {
        continue;
      }
      if (preparedChange.settles()) {
        settled.add(preparedChange.item());
      }
      if (preparedChange.change() instanceof Sink.Remove) {
        removals.add(preparedChange);
      }
    }
    source.update(
        tx -> {
          tx.outbox().acknowledge(to.id(), settled);
          removals.stream()
              .filter(PreparedChange::live)
              .forEach(preparedChange -> requeue(tx, preparedChange));
          noteWait(tx, removals);
          if (lastBatch > 0 && failed.size() < batch.size()) {
            tx.stores().markLanded(to.id(), lastBatch);
          }
        });
    refused += failed.size();
    delivered += settled.size();
    deadLetters.merge(
        source.name(),
        removals.stream().filter(preparedChange -> preparedChange.failure() != null).count(),
        Long::sum);
  }

  /**
   * A row that the store will not give up must not keep the other deletions of its batch waiting.
   */
  private Set<Hash> apply(SourceLedger source, List<Sink.Change> changes) {
    try {
      return applyWhole(source, changes);
    } catch (Problem problem) {
      if (!(problem.getCause() instanceof Sink.BatchRefused)) {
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
    Sink.BatchMarks marks = to.sink().batchMarks().orElse(null);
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
            transaction ->
                transaction.outbox().latestFence() == unmovedAt
                    ? Set.<Hash>of()
                    : transaction.records().find(written).values().stream()
                        .filter(record -> record.state() == LifecycleState.ERASED)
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

  private void requeue(WriteTransaction tx, PreparedChange preparedChange) {
    Instant due =
        preparedChange.failure() == null
            ? Instant.EPOCH
            : tx.now().plus(backoff(preparedChange.item().attempts()));
    tx.outbox().requeue(to.id(), preparedChange.item(), due, preparedChange.failure());
  }

  private static Duration backoff(int attempts) {
    return Collections.min(
        List.of(FIRST_RETRY.multipliedBy(1L << Math.min(attempts, 16)), LONGEST_RETRY));
  }

  private void noteWait(WriteTransaction tx, List<PreparedChange> removals) {
    if (tx.isPulled()) {
      // Its window is read from its passes, and a busy feed would add many waits a second.
      return;
    }
    removals.stream()
        .filter(preparedChange -> preparedChange.failure() == null)
        .map(preparedChange -> preparedChange.item().queuedAt())
        .min(Comparator.naturalOrder())
        .ifPresent(
            since ->
                tx.proofDelays()
                    .add(
                        tx.nextSequence(),
                        new ProofDelays.Delay(since, tx.now(), BreachCause.UNDELIVERED)));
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
