package dev.staygone.deliver;

import dev.staygone.ledger.BreachCause;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.ProofDelays;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceCatalog;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Advice;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A store that no sink of the config points at. It keeps its outbox until it returns or is retired.
 */
public final class DetachedStore {
  private DetachedStore() {}

  /**
   * If the store has left the config, the time since which it may lack one of this source's
   * deletions.
   */
  public static Optional<Instant> since(ReadTransaction tx, SourceCatalog.SinkEntry store) {
    Instant left = store.leftAt();
    return left == null || !store.isTracked()
        ? Optional.empty()
        : Stream.of(
                Optional.of(left),
                tx.outbox().oldestUrgent(store.id()),
                tx.outbox().oldestStale(store.id()))
            .flatMap(Optional::stream)
            .min(Comparator.naturalOrder());
  }

  public static Advice advice(SourceCatalog.SinkEntry store) {
    return new Advice(
        store.subject() + " has left the config. It gets no deletions, and keeps erasures pending.",
        "Point a sink at it again or, once it is destroyed, run: staygone sinks retire "
            + store.name());
  }

  /** Records how long the store was out of the config, for window reports. */
  public static void end(Ledger ledger, SourceCatalog.SinkEntry store) {
    if (store.leftAt() != null) {
      for (SourceLedger source : ledger.sources()) {
        source.update(
            tx ->
                since(tx, store)
                    .ifPresent(
                        since ->
                            tx.proofDelays()
                                .add(
                                    tx.nextSequence(),
                                    new ProofDelays.Delay(
                                        since, tx.now(), BreachCause.STORE_LEFT))));
      }
    }
  }
}
