package dev.staygone.deliver;

import dev.staygone.gate.LifecycleState;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Sink;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Hands batches to one sink, and isolates the records that it refuses. The caller holds its lock.
 */
final class BatchSender {
  private static final int MOST_SPLITS = 100;

  private final Ledger ledger;
  private final RegisteredSink to;
  private long lastBatch;
  private int splitsLeft = MOST_SPLITS;
  private long refused;
  private @Nullable Problem refusal;

  BatchSender(Ledger ledger, RegisteredSink to) {
    this.ledger = ledger;
    this.to = to;
  }

  /** Continues the numbering of batches after this one. */
  void resumeAfter(long batch) {
    lastBatch = batch;
  }

  /** The number of the latest batch, or 0 for a sink that keeps no such numbers. */
  long lastBatch() {
    return lastBatch;
  }

  /**
   * Returns the keys that the sink refused.
   *
   * @param checkedAt the source's latest fence when the changes were last checked against the
   *     ledger
   */
  Set<Hash> send(SourceLedger source, List<Sink.Change> changes, long checkedAt) {
    Set<Hash> failed = applyOrSplit(source, changes, checkedAt);
    refused += failed.size();
    return failed;
  }

  /** Throws if the sink has refused any change so far. */
  void checkRefusals() {
    if (refused > 0) {
      throw refusal != null
          ? refusal
          : Problem.failed(
              "Sink '%s' did not take some changes, which stay in the outbox.".formatted(to.name()),
              "Check the sink's own log, then run: staygone sync");
    }
  }

  /** Bisects a refused batch, so that one bad row does not delay the deletions next to it. */
  private Set<Hash> applyOrSplit(SourceLedger source, List<Sink.Change> changes, long checkedAt) {
    try {
      return apply(source, changes, checkedAt);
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
    Set<Hash> failed = new HashSet<>(applyOrSplit(source, changes.subList(0, half), checkedAt));
    failed.addAll(applyOrSplit(source, changes.subList(half, changes.size()), checkedAt));
    return failed;
  }

  private Set<Hash> apply(SourceLedger source, List<Sink.Change> changes, long checkedAt) {
    Sink.BatchMarks marks = to.sink().batchMarks().orElse(null);
    if (marks == null) {
      return to.sink().apply(withoutErased(source, changes, checkedAt));
    }
    lastBatch = ledger.write(tx -> tx.stores().beginBatch(to.id(), source.id(), lastBatch));
    return marks.apply(withoutErased(source, changes, checkedAt), lastBatch);
  }

  /**
   * Turns the write of a record that was just erased into a removal. An erasure may commit while
   * the batch waits for the ledger's lock, or between the parts of a split batch.
   */
  private static List<Sink.Change> withoutErased(
      SourceLedger source, List<Sink.Change> changes, long checkedAt) {
    List<Hash> written =
        changes.stream().filter(Sink.Put.class::isInstance).map(Sink.Change::key).toList();
    if (written.isEmpty()) {
      return changes;
    }
    Set<Hash> erased =
        source.read(
            tx ->
                tx.outbox().latestFence() == checkedAt
                    ? Set.<Hash>of()
                    : tx.records().find(written).values().stream()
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
}
