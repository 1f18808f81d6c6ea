package dev.staygone.deliver;

import dev.staygone.ledger.Cache;
import dev.staygone.ledger.Outbox;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import java.util.List;

/**
 * A live record on its way to a sink that takes vectors.
 *
 * @param pieces its chunks, cut to fit the model
 * @param hashes the cache entry of each piece
 */
record UnembeddedChange(
    Outbox.Item item, Sink.Revision revision, List<String> pieces, List<Hash> hashes) {
  Cache.User user() {
    return new Cache.User(item.key(), revision.number());
  }

  PreparedChange parcel(List<float[]> vectors) {
    var embedded =
        new Sink.Revision(
            revision.source(),
            revision.id(),
            revision.number(),
            revision.title(),
            pieces,
            revision.readers(),
            vectors);
    return new PreparedChange(item, new Sink.Put(item.key(), item.fence(), embedded), true, null);
  }
}
