package dev.staygone.deliver;

import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Locks;
import dev.staygone.ledger.Outbox;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.Transaction;
import dev.staygone.ledger.Waits;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Processor;
import dev.staygone.spi.Progress;
import dev.staygone.sync.Workspace;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Works off one sink's outbox. A key stays there until it is acknowledged, and only the holder of
 * the sink's lock writes, so a key has one deliverer at a time and a dead one's keys are simply
 * still queued.
 */
public final class Deliverer {
  private static final int URGENT_ROWS = 10_000;
  private static final Duration FIRST_RETRY = Duration.ofMinutes(5);
  private static final Duration LONGEST_RETRY = Duration.ofHours(24);

  private final Ledger ledger;
  private final Destination to;
  private final Packer packer;
  private final Progress progress;
  private final Map<String, Long> deadLetters = new HashMap<>();
  private long delivered;
  private long refused;
  private boolean claimed;

  public Deliverer(Ledger ledger, Destination to, Processor processor, Workspace workspace) {
    this.ledger = ledger;
    this.to = to;
    this.packer = new Packer(processor, workspace);
    this.progress = workspace.progress();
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
      holdingSink(this::claim);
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
      for (Hash after = Hash.ZERO; ; withdraw()) {
        // A lock of its own, so that two processes do not parse the same batch and no deletion
        // waits for a parser.
        try (Locks.Held unused = ledger.locks().acquire("pack-" + to.id())) {
          List<Parcel> batch = packer.pack(source, to.id(), after);
          if (batch.isEmpty()) {
            return;
          }
          holdingSink(() -> send(source, unmoved(source, batch)));
          after = batch.get(batch.size() - 1).item().key();
          task.advance(batch.size());
        }
      }
    }
  }

  /** Parsing takes time, in which a record may have been deleted. */
  private List<Parcel> unmoved(SourceLedger source, List<Parcel> batch) {
    Map<Hash, Outbox.Item> current =
        source.read(
            tables ->
                tables
                    .outbox()
                    .find(to.id(), batch.stream().map(parcel -> parcel.item().key()).toList()));
    return batch.stream()
        .filter(
            parcel -> {
              Outbox.Item item = current.get(parcel.item().key());
              return item != null && item.fence() == parcel.item().fence();
            })
        .toList();
  }

  private void withdraw() {
    for (SourceLedger source : ledger.sources()) {
      Hash after = Hash.ZERO;
      while (!urgent(source, after, 1).isEmpty()) {
        try (Locks.Held unused = ledger.locks().acquire(sinkLock())) {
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
      ledger.sources().forEach(source -> source.update(tx -> tx.outbox().backfill(tx, to.id())));
      ledger.write(shared -> shared.catalog().markBackfilled(to.id(), store));
    }
    claimed = true;
  }

  private void checkRefusals() {
    if (refused > 0) {
      throw Problem.failed(
          "Sink '%s' did not take some changes, which stay in the outbox.".formatted(to.name()),
          "Check the sink's own log, then run: staygone sync");
    }
  }

  private void holdingSink(Runnable work) {
    try (Locks.Held unused = ledger.locks().acquire(sinkLock())) {
      work.run();
    }
  }

  private String sinkLock() {
    return "sink-" + to.id();
  }
}
