package dev.staygone.ledger;

import dev.staygone.spi.Hash;
import java.util.Arrays;

/** A source's erased records at one moment, at eight bytes each, to keep them out of listings. */
public final class ErasedKeys {
  private final long[] sorted;

  public ErasedKeys(SourceLedger source) {
    sorted =
        Paged.<Hash, Hash>items(
                Hash.ZERO,
                after ->
                    source.read(tables -> tables.erasures().keys(source.id(), after, Paged.SIZE)),
                key -> key)
            .mapToLong(Hash::high)
            .sorted()
            .toArray();
  }

  public boolean isEmpty() {
    return sorted.length == 0;
  }

  /**
   * Half of a secret 128-bit hash decides. A live record that it took for erased would be probed
   * and kept.
   */
  public boolean contains(Hash key) {
    return Arrays.binarySearch(sorted, key.high()) >= 0;
  }
}
