package dev.staygone.ledger;

import dev.staygone.gate.DeletionCause;
import dev.staygone.spi.Hash;
import dev.staygone.storage.Pagination;
import java.util.Arrays;
import java.util.List;

/** A snapshot of a source's erased keys, at eight bytes each. It is used to filter listings. */
public final class ErasedKeys {
  private final SourceLedger source;
  private final long[] sorted;
  private final List<ErasedKeys> others;

  public ErasedKeys(SourceLedger source) {
    this(
        source,
        source.read(ReadTransaction::sameLocationSources).all().stream()
            .filter(SameLocationSources.Other::sameIds)
            .map(other -> new ErasedKeys(other.source(), List.of()))
            .filter(keys -> keys.sorted.length > 0)
            .toList());
  }

  private ErasedKeys(SourceLedger source, List<ErasedKeys> others) {
    this.source = source;
    this.others = others;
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
   * Also true for a record that is new to this source and was erased from another source at the
   * same location.
   */
  public boolean contains(Hash key, String id) {
    if (contains(key)) {
      return true;
    }
    for (ErasedKeys other : others) {
      if (other.contains(other.source.keyOf(id))) {
        return source
            .read(tx -> tx.records().find(key))
            .filter(row -> !row.isDeletedFor(DeletionCause.NEVER_LIVE))
            .isEmpty();
      }
    }
    return false;
  }

  /**
   * Compares half of the secret 128-bit hash. A false match is harmless: the live record would be
   * probed and kept.
   */
  public boolean contains(Hash key) {
    return Arrays.binarySearch(sorted, key.high()) >= 0;
  }
}
