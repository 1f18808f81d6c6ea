package dev.staygone.deliver;

import dev.staygone.ledger.Outbox;
import java.util.List;

/**
 * One batch for a sink.
 *
 * @param items the outbox items that were dealt with, in the order asked for
 * @param parcels one for each of them, except those that must wait for the embedding service
 */
record Packed(List<Outbox.Item> items, List<Parcel> parcels) {}
