package dev.staygone.sinks.chroma;

import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Hash;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** Reads a managed collection back. Chroma's API has no way to get rid of a deleted row's bytes. */
record ChromaErasure(Supplier<SinkCollections> collections, ServerFolder folder)
    implements ErasableCopy {
  @Override
  public void erase(Set<Hash> keys) {}

  @Override
  public boolean erasesBesideDeliveries() {
    return true;
  }

  @Override
  public ReadBack verify(Set<Hash> keys) {
    SinkCollections store = collections.get();
    List<String> wanted = keys.stream().map(Hash::toString).toList();
    AtomicBoolean held = new AtomicBoolean();
    store.chunks().having(SinkRows.KEY, wanted, row -> held.set(true));
    store
        .fences()
        .having(
            SinkRows.KEY,
            wanted,
            row -> held.compareAndSet(false, row.metadata().has(SinkRows.ID)));
    return held.get()
        ? ReadBack.pending("The collection still has a row of a record.")
        : DeletedText.readBack(folder.remnants(store.chunks()))
            .after("A query finds no row of the records but their fences.");
  }
}
