package dev.staygone.erase;

import dev.staygone.deliver.Deliverer;
import dev.staygone.deliver.Delivery;
import dev.staygone.deliver.RegisteredSink;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import java.util.Optional;
import java.util.Set;

/** Erases records from a managed sink, after any delivery in flight has ended. */
record SinkCopy(Ledger ledger, Delivery delivery, RegisteredSink to, Optional<ErasableCopy> store)
    implements ErasableCopy {
  SinkCopy(Ledger ledger, Delivery delivery, RegisteredSink to) {
    this(ledger, delivery, to, to.sink().erasableCopy());
  }

  @Override
  public void erase(Set<Hash> keys) {
    Deliverer deliverer = delivery.deliverer(to);
    deliverer.checkStore();
    deliverer.deliverUrgent();
    for (SourceLedger source : ledger.sources()) {
      if (KeyPages.of(keys)
          .anyMatch(page -> !source.read(tx -> tx.outbox().find(to.id(), page)).isEmpty())) {
        throw Problem.failed("It has not acknowledged every removal.", "Check the sink's own log.");
      }
    }
    Runnable erase = () -> copy().erase(keys);
    if (copy().erasesBesideDeliveries()) {
      deliverer.holdingSink(() -> {});
      erase.run();
    } else {
      deliverer.holdingSink(erase);
    }
  }

  @Override
  public ReadBack verify(Set<Hash> keys) {
    return copy().verify(keys);
  }

  private ErasableCopy copy() {
    return store.orElseThrow(
        () ->
            Problem.failed(
                "It has acknowledged the removals, and cannot be read back.",
                "Check its store yourself. Then remove it from the config, and run: staygone sinks retire "
                    + to.name()));
  }
}
