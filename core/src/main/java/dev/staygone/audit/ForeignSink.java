package dev.staygone.audit;

import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Ids;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A sink with {@code managed: false}.
 *
 * @param idPrefix what its IDs have before the source's own. Rows without it are skipped.
 * @param sources the sources whose records it holds, or empty if it may hold any source's
 */
public record ForeignSink(ForeignStore store, String idPrefix, Set<String> sources) {
  public boolean mayHold(SourceLedger source) {
    return sources.isEmpty() || source.names().stream().anyMatch(sources::contains);
  }

  /** The source's ID of a row, unless the row has none. */
  public Optional<String> idOf(@Nullable String stored) {
    return Optional.ofNullable(stored)
        .filter(raw -> raw.startsWith(idPrefix))
        .map(raw -> raw.substring(idPrefix.length()))
        .filter(id -> Ids.flaw(id) == null);
  }
}
