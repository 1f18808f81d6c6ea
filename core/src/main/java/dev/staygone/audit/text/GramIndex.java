package dev.staygone.audit.text;

import java.util.Arrays;
import java.util.function.IntPredicate;

/** Finds where a few letters occur in a text, so that no chunk needs a scan of its record. */
final class GramIndex {
  static final int GRAM = 5;

  private final String text;
  private final int shift;

  /** The positions of bucket b are at {@code starts[b]} up to {@code starts[b + 1]}. */
  private final int[] starts;

  private final int[] positions;

  GramIndex(String text) {
    this.text = text;
    positions = new int[Math.max(0, text.length() - GRAM + 1)];
    int buckets = Integer.highestOneBit(Math.max(16, positions.length / 2));
    shift = Integer.numberOfLeadingZeros(buckets) + 1;
    starts = new int[buckets + 1];
    for (int at = 0; at < positions.length; at++) {
      starts[bucket(text, at)]++;
    }
    Arrays.setAll(starts, b -> starts[b] + (b == 0 ? 0 : starts[b - 1]));
    for (int at = positions.length - 1; at >= 0; at--) {
      positions[--starts[bucket(text, at)]] = at;
    }
  }

  /** At least how often the gram at this offset occurs. */
  int frequency(String needle, int at) {
    int bucket = bucket(needle, at);
    int size = starts[bucket + 1] - starts[bucket];
    // A small bucket may hold only other grams, and would then pass for the rarest.
    return size > 16 || anyPosition(needle, at, position -> true) ? size : 0;
  }

  /** Offers each position of the gram at this offset, until one is accepted. */
  boolean anyPosition(String needle, int at, IntPredicate accept) {
    int bucket = bucket(needle, at);
    for (int i = starts[bucket]; i < starts[bucket + 1]; i++) {
      if (text.regionMatches(positions[i], needle, at, GRAM) && accept.test(positions[i])) {
        return true;
      }
    }
    return false;
  }

  /** Whether the text has the needle, which is at least one gram long. */
  boolean contains(String needle) {
    int rarest = 0;
    int least = Integer.MAX_VALUE;
    for (int at = 0; at + GRAM <= needle.length() && least > 0; at++) {
      int bucket = bucket(needle, at);
      if (starts[bucket + 1] - starts[bucket] < least) {
        least = starts[bucket + 1] - starts[bucket];
        rarest = at;
      }
    }
    int offset = rarest;
    int[] tries = {0};
    // Giving up counts as finding it, since only what is absent can lead to a removal.
    return anyPosition(
        needle,
        offset,
        position -> ++tries[0] > 2000 || text.startsWith(needle, position - offset));
  }

  private int bucket(String letters, int at) {
    int hash = 0;
    for (int i = at; i < at + GRAM; i++) {
      hash = (hash + letters.charAt(i)) * 0x9E3779B1;
    }
    return hash >>> shift;
  }
}
