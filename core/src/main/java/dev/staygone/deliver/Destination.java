package dev.staygone.deliver;

import dev.staygone.ledger.Catalog;
import dev.staygone.ledger.Ledger;
import dev.staygone.spi.Sink;

/** A configured sink, and its ID in the outbox. */
public record Destination(int id, String name, Sink sink) {
  /** From here on, the gate queues every change for it. */
  public static Destination register(Ledger ledger, String name, Sink sink) {
    Catalog.SinkEntry entry =
        ledger
            .read(shared -> shared.catalog().sink(name))
            .map(
                known ->
                    known.retired()
                        ? ledger.write(shared -> shared.catalog().reinstate(known))
                        : known)
            .orElseGet(() -> ledger.write(shared -> shared.catalog().addSink(name)));
    return new Destination(entry.id(), name, sink);
  }

  /** The lock that whoever claims or writes to the sink must hold. */
  public String lock() {
    return "sink-" + id;
  }
}
