package dev.staygone.ledger;

import static java.util.Objects.requireNonNull;

import dev.staygone.spi.Hash;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The other sources that have pointed where one has. Each source hashes IDs under a key of its own,
 * so an erasure in one would otherwise mean nothing to the next.
 */
public final class Twins {
  private final SourceLedger source;
  private final List<Twin> all;

  /** One of them, and whether it takes its IDs from the same setting. */
  public record Twin(SourceLedger source, boolean sameIds) {}

  Twins(Tables tables) {
    source = tables.source;
    Map<Integer, Boolean> sameIds = new HashMap<>();
    tables
        .sql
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
            : tables.catalog().sources().stream()
                .filter(entry -> sameIds.containsKey(entry.id()))
                .map(
                    entry ->
                        new Twin(
                            new SourceLedger(source.ledger(), entry, Policy.DEFAULT),
                            requireNonNull(sameIds.get(entry.id()))))
                .toList();
  }

  public List<Twin> all() {
    return all;
  }

  /** The keys, in this source, of those of these records that a twin has erased. */
  Set<Hash> erasedAmong(Tables tables, List<Question> questions) {
    Set<Hash> erased = new HashSet<>();
    for (Twin twin : all) {
      if (twin.sameIds()) {
        Map<Hash, Hash> ours = new HashMap<>();
        questions.forEach(question -> ours.put(twin.source().keyOf(question.id()), question.key()));
        tables
            .erasures()
            .among(twin.source().id(), ours.keySet())
            .forEach(key -> erased.add(requireNonNull(ours.get(key))));
      }
    }
    return erased;
  }
}
