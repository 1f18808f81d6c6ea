package dev.staygone.spill;

import dev.staygone.spi.Hash;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** The entries that are still in memory, in the order they came. */
final class Unsorted {
  /** Enough for the most entries that fit. The rest of a sort word is the start of the key. */
  static final int INDEX_BITS = 20;

  private static final int INDEX_MASK = (1 << INDEX_BITS) - 1;

  private final int limit;
  private byte[] bytes = new byte[0];
  private ByteBuffer buffer = ByteBuffer.wrap(bytes);
  private int[] starts = new int[16];
  private int count;
  private int size;

  Unsorted(int limit) {
    this.limit = limit;
  }

  /** Receives one whole entry. */
  interface Target<E extends Exception> {
    void accept(byte[] bytes, int from, int length) throws E;
  }

  boolean hasRoomFor(int payload) {
    return size + Spill.HEADER + payload <= limit;
  }

  int size() {
    return size;
  }

  ByteBuffer add(Hash key, int payload) {
    int end = size + Spill.HEADER + payload;
    if (end > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(end, Math.min(limit, 4 * end)));
      buffer = ByteBuffer.wrap(bytes);
    }
    if (count == starts.length) {
      starts = Arrays.copyOf(starts, 2 * count);
    }
    starts[count++] = size;
    buffer.limit(end).position(size).putLong(key.high()).putLong(key.low()).putInt(payload);
    size = end;
    return buffer;
  }

  void clear() {
    count = 0;
    size = 0;
  }

  <E extends Exception> void forEachSorted(Target<E> target) throws E {
    long[] order = new long[count];
    for (int i = 0; i < count; i++) {
      order[i] = ((buffer.getLong(starts[i]) ^ Long.MIN_VALUE) & ~(long) INDEX_MASK) | i;
    }
    Arrays.sort(order);
    // Keys are hashes, so few that differ share their first 44 bits.
    for (int i = 1; i < count; i++) {
      for (int j = i; j > 0 && isMisplaced(order[j - 1], order[j]); j--) {
        long word = order[j];
        order[j] = order[j - 1];
        order[j - 1] = word;
      }
    }
    for (long word : order) {
      int start = startOf(word);
      target.accept(bytes, start, Spill.HEADER + buffer.getInt(start + Hash.BYTES));
    }
  }

  private boolean isMisplaced(long first, long second) {
    if ((first ^ second) >>> INDEX_BITS != 0) {
      return false;
    }
    int one = startOf(first);
    int other = startOf(second);
    return Arrays.compareUnsigned(bytes, one, one + Hash.BYTES, bytes, other, other + Hash.BYTES)
        > 0;
  }

  private int startOf(long word) {
    return starts[(int) word & INDEX_MASK];
  }
}
