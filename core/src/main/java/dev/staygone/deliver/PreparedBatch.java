package dev.staygone.deliver;

import dev.staygone.ledger.Outbox;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import java.util.List;

/**
 * One batch for a sink.
 *
 * @param items the outbox items that were dealt with, in the order asked for
 * @param parcels one for each of them, except those that must wait for the embedding service
 * @param latestFence the source's when they were read. While that stands, none of them has moved.
 */
record PreparedBatch(List<Outbox.Item> items, List<PreparedChange> parcels, long latestFence) {
  Hash lastKey() {
    return items.get(items.size() - 1).key();
  }

  long characters() {
    long characters = 0;
    for (PreparedChange change : parcels) {
      if (change.change() instanceof Sink.Put put) {
        for (String chunk : put.revision().chunks()) {
          characters += chunk.length();
        }
      }
    }
    return characters;
  }
}
