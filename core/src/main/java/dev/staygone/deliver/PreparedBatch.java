package dev.staygone.deliver;

import dev.staygone.ledger.Outbox;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import java.util.List;
import java.util.stream.Stream;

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

  Stream<Sink.Put> puts() {
    return parcels.stream()
        .map(PreparedChange::change)
        .filter(Sink.Put.class::isInstance)
        .map(Sink.Put.class::cast);
  }

  long characters() {
    return puts().flatMap(put -> put.revision().chunks().stream()).mapToLong(String::length).sum();
  }
}
