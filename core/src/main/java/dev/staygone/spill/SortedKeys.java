package dev.staygone.spill;

import dev.staygone.spi.Hash;
import java.util.function.Predicate;

/**
 * Says whether a spill has a key. Ask in key order: an earlier key makes it read from the start.
 */
public final class SortedKeys implements Predicate<Hash> {
  private final Spill spill;
  private Cursor cursor;
  private boolean more;
  private Hash asked = Hash.ZERO;

  public SortedKeys(Spill spill) {
    this.spill = spill;
    cursor = spill.read();
    more = cursor.next();
  }

  @Override
  public boolean test(Hash key) {
    if (key.compareTo(asked) < 0) {
      cursor = spill.read();
      more = cursor.next();
    }
    asked = key;
    while (more && cursor.key().compareTo(key) < 0) {
      more = cursor.next();
    }
    return more && cursor.key().equals(key);
  }
}
