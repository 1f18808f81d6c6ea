package dev.staygone.sinks.opensearch;

import dev.staygone.spi.Copy;
import dev.staygone.spi.Embedder.Space;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An index with one document for each chunk. */
final class OpenSearchSink implements Sink {
  private final Api api;
  private final @Nullable Space space;

  OpenSearchSink(Api api, @Nullable Space space) {
    this.api = api;
    this.space = space;
  }

  @Override
  public String claim(String ledgerId) {
    return Claim.of(api, ledgerId, space);
  }

  @Override
  public Set<Hash> apply(List<Change> changes) {
    return new Writes(api, space).apply(changes);
  }

  @Override
  public boolean takesVectors() {
    return space != null;
  }

  @Override
  public Optional<Inventory> inventory() {
    return Optional.of(new Holdings(api));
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
  public Optional<Marks> marks() {
    return Optional.of(new IndexMarks(api, this));
  }

  @Override
  public Optional<Copy> copy() {
    return Optional.of(new IndexErasure(api));
  }

  @Override
  public Optional<Ownership> ownership() {
    return Optional.of(() -> Claim.owner(api, space));
  }
}
