package dev.staygone.spill;

import dev.staygone.spi.Hash;
import java.util.function.Predicate;

/** Says whether a spill has a key. It must be asked in key order. */
public final class SortedKeys implements Predicate<Hash> {
  private final Cursor cursor;
  private boolean more;

  public SortedKeys(Spill spill) {
    cursor = spill.read();
    more = cursor.next();
  }

  @Override
  public boolean test(Hash key) {
    while (more && cursor.key().compareTo(key) < 0) {
      more = cursor.next();
    }
    return more && cursor.key().equals(key);
  }
}
