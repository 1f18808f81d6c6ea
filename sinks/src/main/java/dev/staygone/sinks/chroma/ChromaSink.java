package dev.staygone.sinks.chroma;

import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import dev.staygone.spi.VectorSpace;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** A collection with one row for each chunk. */
final class ChromaSink implements Sink {
  private final ChromaApi api;
  private final CollectionName name;
  private final VectorSpace space;
  private final ServerFolder folder;
  private volatile @Nullable String ledger;

  ChromaSink(ChromaApi api, CollectionName name, VectorSpace space, ServerFolder folder) {
    this.api = api;
    this.name = name;
    this.space = space;
    this.folder = folder;
  }

  @Override
  public String claim(String ledgerId) {
    ledger = ledgerId;
    SinkCollections store = SinkCollections.claim(api, name, ledgerId, space);
    store.checkSize(space);
    return store.identity();
  }

  @Override
  public Set<Hash> apply(List<Change> changes) {
    new ChromaWrites(collections(), space).apply(changes);
    return Set.of();
  }

  @Override
  public boolean takesVectors() {
    return true;
  }

  @Override
  public Optional<Inventory> inventory() {
    return Optional.of(new ChromaInventory(this::collections));
  }

  @Override
  public Optional<Location> location() {
    return Optional.of(Location.of(api.address(name)));
  }

  @Override
  public Optional<BatchMarks> batchMarks() {
    return Optional.of(new Marks());
  }

  @Override
  public Optional<ErasableCopy> erasableCopy() {
    return Optional.of(new ChromaErasure(this::collections, folder));
  }

  @Override
  public Optional<Ownership> ownership() {
    return Optional.of(() -> SinkCollections.owner(api, name));
  }

  /** Looked up each time, since the name may have passed to someone else's collection. */
  private SinkCollections collections() {
    SinkCollections store = SinkCollections.existing(api, name);
    String claimed = ledger;
    if (claimed != null) {
      store.checkOwner(claimed);
    }
    return store;
  }

  private final class Marks implements BatchMarks {
    @Override
    public long latest() {
      return collections().latestBatch();
    }

    @Override
    public Set<Hash> apply(List<Change> changes, long batch) {
      Set<Hash> failed = ChromaSink.this.apply(changes);
      collections().markBatch(batch);
      return failed;
    }

    @Override
    public void fences(ObjLongConsumer<Hash> fences) {
      collections()
          .fences()
          .scan(
              ChromaCollection.METADATA,
              page -> {
                for (ChromaRow row : page) {
                  Hash.parse(SinkRows.keyOf(row))
                      .ifPresent(key -> fences.accept(key, SinkRows.fenceOf(row)));
                }
              });
    }
  }
}
