package dev.staygone.deliver;

import dev.staygone.ledger.BreachCause;
import dev.staygone.ledger.Outbox;
import dev.staygone.ledger.ProofDelays;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/**
 * What a sink accepted of one batch, to be recorded in its outbox.
 *
 * @param finished the items whose records the sink now matches
 * @param removals the accepted removals, including those of live records that await new text
 */
record Acknowledgement(List<Outbox.Item> finished, List<PreparedChange> removals) {
  private static final Duration FIRST_RETRY = Duration.ofMinutes(5);
  private static final Duration LONGEST_RETRY = Duration.ofHours(24);

  static Acknowledgement of(List<PreparedChange> batch, Set<Hash> failed) {
    List<Outbox.Item> finished = new ArrayList<>(batch.size());
    List<PreparedChange> removals = new ArrayList<>();
    for (PreparedChange change : batch) {
      if (failed.contains(change.key())) {
        continue;
      }
      if (change.isFinal()) {
        finished.add(change.item());
      }
      if (change.change() instanceof Sink.Remove) {
        removals.add(change);
      }
    }
    return new Acknowledgement(finished, removals);
  }

  long deadLetters() {
    return removals.stream().filter(change -> change.failure() != null).count();
  }

  void record(WriteTransaction tx, int sink) {
    tx.outbox().acknowledge(sink, finished);
    removals.stream().filter(PreparedChange::live).forEach(change -> requeue(tx, sink, change));
    // A pulled source's window is computed from its passes, and a busy feed would flood this log.
    if (!tx.isPulled()) {
      recordDelay(tx);
    }
  }

  private static void requeue(WriteTransaction tx, int sink, PreparedChange change) {
    Instant due =
        change.failure() == null ? Instant.EPOCH : tx.now().plus(backoff(change.item().attempts()));
    tx.outbox().requeue(sink, change.item(), due, change.failure());
  }

  private static Duration backoff(int attempts) {
    return Collections.min(
        List.of(FIRST_RETRY.multipliedBy(1L << Math.min(attempts, 16)), LONGEST_RETRY));
  }

  private void recordDelay(WriteTransaction tx) {
    removals.stream()
        .filter(change -> change.failure() == null)
        .map(change -> change.item().queuedAt())
        .min(Comparator.naturalOrder())
        .ifPresent(
            since ->
                tx.proofDelays()
                    .add(
                        tx.nextSequence(),
                        new ProofDelays.Delay(since, tx.now(), BreachCause.UNDELIVERED)));
  }
}
