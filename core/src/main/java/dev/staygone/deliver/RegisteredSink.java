package dev.staygone.deliver;

import dev.staygone.ledger.Ledger;
import dev.staygone.spi.Sink;
import java.util.List;
import java.util.Map;

/** A configured sink, and the ID of its store in the outbox. */
public record RegisteredSink(int id, String name, Sink sink) {
  /**
   * Finds the store of each of a config's sinks, by what the sink points at. From here on the gate
   * queues every change for them. Any other store has left the config.
   */
  public static List<RegisteredSink> bind(Ledger ledger, Map<String, Sink> sinks) {
    return StoreBinding.bind(ledger, sinks, true);
  }

  /** Registers one sink, and leaves the other stores as they are. */
  public static RegisteredSink register(Ledger ledger, String name, Sink sink) {
    return StoreBinding.bind(ledger, Map.of(name, sink), false).get(0);
  }

  /** The lock that whoever claims or writes to the sink must hold. */
  public String lock() {
    return "sink-" + id;
  }
}
