package dev.staygone.erase;

import dev.staygone.ledger.RecordTraces;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Hash;
import dev.staygone.storage.Pagination;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Splits a large set of keys into pages that one query can take. */
final class KeyPages {
  private KeyPages() {}

  /** The keys in order, a page at a time. */
  static Stream<List<Hash>> of(Set<Hash> keys) {
    List<Hash> all = keys.stream().sorted().toList();
    return IntStream.iterate(0, from -> from < all.size(), from -> from + Pagination.SIZE)
        .mapToObj(from -> all.subList(from, Math.min(all.size(), from + Pagination.SIZE)));
  }

  /** Whether the source has a row, in any state, for any of the keys. */
  static boolean anyHasRow(SourceLedger source, Set<Hash> keys) {
    return of(keys).anyMatch(page -> !source.read(tx -> tx.records().find(page)).isEmpty());
  }

  /** The keys of which some table of the source still has the ID or content. */
  static Set<Hash> withTraces(SourceLedger source, Set<Hash> keys) {
    return of(keys)
        .flatMap(page -> source.read(tx -> new RecordTraces(tx).holding(page)).stream())
        .collect(Collectors.toSet());
  }
}
