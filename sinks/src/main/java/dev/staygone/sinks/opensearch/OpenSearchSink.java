package dev.staygone.sinks.opensearch;

import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import dev.staygone.spi.VectorSpace;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An index with one document for each chunk. */
final class OpenSearchSink implements Sink {
  private final OpenSearchApi api;
  private final @Nullable VectorSpace space;

  OpenSearchSink(OpenSearchApi api, @Nullable VectorSpace space) {
    this.api = api;
    this.space = space;
  }

  @Override
  public String claim(String ledgerId) {
    return IndexClaim.of(api, ledgerId, space);
  }

  @Override
  public Set<Hash> apply(List<Change> changes) {
    return new OpenSearchWrites(api, space).apply(changes);
  }

  @Override
  public boolean takesVectors() {
    return space != null;
  }

  @Override
  public Optional<Inventory> inventory() {
    return Optional.of(new IndexInventory(api));
  }

  @Override
  public Optional<Location> location() {
    return Optional.of(new IndexLocation(api.address()));
  }

  /** A copy of an index has another UUID. */
  private record IndexLocation(String address) implements Location {
    @Override
    public boolean movedFrom(String former) {
      return true;
    }
  }

  @Override
  public Optional<BatchMarks> batchMarks() {
    return Optional.of(new IndexMarks(api, this));
  }

  @Override
  public Optional<ErasableCopy> erasableCopy() {
    return Optional.of(new IndexErasure(api));
  }

  @Override
  public Optional<Ownership> ownership() {
    return Optional.of(() -> IndexClaim.owner(api, space));
  }
}
