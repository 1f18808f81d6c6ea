package dev.staygone.audit;

import dev.staygone.guard.Guard;
import dev.staygone.guard.IndexGuard;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.ForeignStore;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A sink that another pipeline writes.
 *
 * @param ids how it spells the source's IDs. Rows with other IDs are skipped.
 * @param sources the sources whose records it holds, or empty if it may hold any source's. An
 *     adopted sink has exactly one, since another source's rows would look like ghosts.
 * @param staleGrace present if the sink is adopted: how long its pipeline has to replace stale rows
 */
public record ForeignSink(
    ForeignStore store, StoredIdFormat ids, Set<String> sources, @Nullable Duration staleGrace) {
  public ForeignSink {
    if (staleGrace != null && sources.size() != 1) {
      throw new IllegalArgumentException("An adopted sink needs exactly one source.");
    }
  }

  /** A sink with {@code managed: false}. */
  public ForeignSink(ForeignStore store, StoredIdFormat ids, Set<String> sources) {
    this(store, ids, sources, null);
  }

  /** Whether it has {@code managed: deletions}. */
  public boolean isAdopted() {
    return staleGrace != null;
  }

  public boolean mayHold(SourceLedger source) {
    return sources.isEmpty() || source.names().stream().anyMatch(sources::contains);
  }

  /** Present if it is an adopted PostgreSQL table, whether or not the guard is installed. */
  Optional<Guard> guard(SourceLedger source, String name) {
    return isAdopted()
        ? IndexGuard.onAdopted(source, name, store, ids.forGuard())
        : Optional.empty();
  }

  /** The source's ID of a row, unless the row has none. */
  public Optional<String> idOf(@Nullable String stored) {
    return Optional.ofNullable(stored).flatMap(ids::sourceId);
  }
}
