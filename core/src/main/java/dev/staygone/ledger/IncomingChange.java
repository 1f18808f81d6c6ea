package dev.staygone.ledger;

import dev.staygone.gate.Change;
import dev.staygone.spi.Hash;
import org.jspecify.annotations.Nullable;

/**
 * A write or a deletion on its way through the gate.
 *
 * @param content null for a deletion
 * @param actor who or what made the change, for the history
 */
record IncomingChange(
    Hash key,
    String id,
    @Nullable Long generation,
    @Nullable EncodedContent content,
    @Nullable Hash parent,
    String actor) {

  static IncomingChange deletion(Hash key, String id, @Nullable Long generation, String actor) {
    return new IncomingChange(key, id, generation, null, null, actor);
  }

  Change asChange(Change.Marker marker, Change.@Nullable Reference reference) {
    return content == null
        ? new Change.Delete(generation)
        : new Change.Write(generation, content.digest(), marker, reference);
  }
}
