package dev.staygone.ledger;

import static java.util.Objects.requireNonNull;

import dev.staygone.spi.Hash;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The other sources that have ever had the same location as this one. Each source hashes IDs with
 * its own key, so an erasure in one would otherwise not apply to the others.
 */
public final class SameLocationSources {
  private final SourceLedger source;
  private final List<Other> all;

  /** One of them, and whether it takes its IDs from the same setting. */
  public record Other(SourceLedger source, boolean sameIds) {}

  SameLocationSources(ReadTransaction tx) {
    source = tx.source();
    Map<Integer, Boolean> sameIds = new HashMap<>();
    tx.sql()
        .list(
            """
            select theirs.source, case when theirs.naming = ours.naming then 1 else 0 end
            from staygone_source_location ours join staygone_source_location theirs on theirs.location = ours.location
            where ours.source = ? and theirs.source <> ours.source""",
            row -> Map.entry(row.integer(), row.flag()),
            source.id())
        .forEach(one -> sameIds.merge(one.getKey(), one.getValue(), Boolean::logicalOr));
    all =
        sameIds.isEmpty()
            ? List.of()
            : tx.catalog().sources().stream()
                .filter(entry -> sameIds.containsKey(entry.id()))
                .map(
                    entry ->
                        new Other(
                            new SourceLedger(source.ledger(), entry, SourcePolicy.DEFAULT),
                            requireNonNull(sameIds.get(entry.id()))))
                .toList();
  }

  public List<Other> all() {
    return all;
  }

  /**
   * Finds the records that one of those sources has erased, and returns their keys in this source.
   */
  Set<Hash> erasedAmong(ReadTransaction tx, List<FetchRequest> requests) {
    Set<Hash> erased = new HashSet<>();
    for (Other other : all) {
      if (other.sameIds()) {
        Map<Hash, Hash> ours = new HashMap<>();
        requests.forEach(request -> ours.put(other.source().keyOf(request.id()), request.key()));
        tx.erasures()
            .among(other.source().id(), ours.keySet())
            .forEach(key -> erased.add(requireNonNull(ours.get(key))));
      }
    }
    return erased;
  }
}
