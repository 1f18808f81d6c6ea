package dev.staygone.deliver;

import dev.staygone.ledger.BreachCause;
import dev.staygone.ledger.Catalog;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.Tables;
import dev.staygone.ledger.Waits;
import dev.staygone.spi.Advice;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A store that no sink of the config points at. It keeps its outbox until it returns or is retired.
 */
public final class Departure {
  private Departure() {}

  /** Since when it may lack one of this source's deletions, if it has left. */
  public static Optional<Instant> since(Tables tables, Catalog.SinkEntry store) {
    Instant left = store.leftAt();
    return left == null || !store.isTracked()
        ? Optional.empty()
        : Stream.of(
                Optional.of(left),
                tables.outbox().oldestUrgent(store.id()),
                tables.outbox().oldestStale(store.id()))
            .flatMap(Optional::stream)
            .min(Comparator.naturalOrder());
  }

  public static Advice advice(Catalog.SinkEntry store) {
    return new Advice(
        store.subject() + " has left the config. It gets no deletions, and keeps erasures pending.",
        "Point a sink at it again or, once it is destroyed, run: staygone sinks retire "
            + store.name());
  }

  /** Keeps the absence for reports. */
  public static void end(Ledger ledger, Catalog.SinkEntry store) {
    if (store.leftAt() != null) {
      for (SourceLedger source : ledger.sources()) {
        source.update(
            tx ->
                since(tx, store)
                    .ifPresent(
                        since ->
                            tx.waits()
                                .add(
                                    tx.draw(),
                                    new Waits.Wait(since, tx.now(), BreachCause.STORE_LEFT))));
      }
    }
  }
}
