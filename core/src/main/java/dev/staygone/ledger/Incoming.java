package dev.staygone.ledger;

import dev.staygone.gate.Change;
import dev.staygone.spi.Hash;
import org.jspecify.annotations.Nullable;

/**
 * A change on its way through the gate.
 *
 * @param picture null for a deletion
 * @param actor who or what brought it, for the history
 */
record Incoming(
    Hash key,
    String id,
    @Nullable Long generation,
    @Nullable Sealed picture,
    @Nullable Hash parent,
    String actor) {

  static Incoming deletion(Hash key, String id, @Nullable Long generation, String actor) {
    return new Incoming(key, id, generation, null, null, actor);
  }

  Change asChange(Change.Marker marker, Change.@Nullable Reference reference) {
    return picture == null
        ? new Change.Delete(generation)
        : new Change.Write(generation, picture.digest(), marker, reference);
  }
}
