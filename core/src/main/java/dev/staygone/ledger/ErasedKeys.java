package dev.staygone.ledger;

import dev.staygone.gate.DeletionCause;
import dev.staygone.spi.Hash;
import dev.staygone.storage.Pagination;
import java.util.Arrays;
import java.util.List;

/** A source's erased records at one moment, at eight bytes each, to keep them out of listings. */
public final class ErasedKeys {
  private final SourceLedger source;
  private final long[] sorted;
  private final List<ErasedKeys> twins;

  public ErasedKeys(SourceLedger source) {
    this(
        source,
        source.read(ReadTransaction::sameLocationSources).all().stream()
            .filter(SameLocationSources.Other::sameIds)
            .map(other -> new ErasedKeys(other.source(), List.of()))
            .filter(keys -> keys.sorted.length > 0)
            .toList());
  }

  private ErasedKeys(SourceLedger source, List<ErasedKeys> twins) {
    this.source = source;
    this.twins = twins;
    sorted =
        Pagination.<Hash, Hash>items(
                Hash.ZERO,
                after -> source.read(tx -> tx.erasures().keys(source.id(), after, Pagination.SIZE)),
                key -> key)
            .mapToLong(Hash::high)
            .sorted()
            .toArray();
  }

  public boolean isEmpty() {
    return sorted.length == 0;
  }

  /**
   * Also true for a record that is new to this source, and that one of its {@link
   * SameLocationSources} has erased.
   */
  public boolean contains(Hash key, String id) {
    if (contains(key)) {
      return true;
    }
    for (ErasedKeys twin : twins) {
      if (twin.contains(twin.source.keyOf(id))) {
        return source
            .read(tx -> tx.records().find(key))
            .filter(row -> !row.isDeletedFor(DeletionCause.NEVER_LIVE))
            .isEmpty();
      }
    }
    return false;
  }

  /**
   * Half of a secret 128-bit hash decides. A live record that it took for erased would be probed
   * and kept.
   */
  public boolean contains(Hash key) {
    return Arrays.binarySearch(sorted, key.high()) >= 0;
  }
}
