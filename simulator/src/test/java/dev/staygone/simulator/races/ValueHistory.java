package dev.staygone.simulator.races;

import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/** The values that one thing has had, and when. */
final class ValueHistory<T> {
  private final NavigableMap<Long, T> values = new TreeMap<>();

  ValueHistory(T first) {
    values.put(0L, first);
  }

  T now() {
    return values.lastEntry().getValue();
  }

  /** The value before the last change, or the first if there was none. */
  T previous() {
    return at(Math.max(0, values.lastKey() - 1));
  }

  T at(long time) {
    return values.floorEntry(time).getValue();
  }

  void set(long time, T value) {
    values.put(time, value);
  }

  /** The first moment, from this one on, at which the value fits. */
  OptionalLong first(long from, Predicate<T> fits) {
    return values.tailMap(values.floorKey(from), true).entrySet().stream()
        .filter(entry -> fits.test(entry.getValue()))
        .mapToLong(entry -> Math.max(from, entry.getKey()))
        .findFirst();
  }

  boolean since(long from, Predicate<T> fits) {
    return first(from, fits).isPresent();
  }

  /** The last moment before this one at which it changed in this way, or 0. */
  long lastChange(long before, BiPredicate<T, T> fromTo) {
    for (long time : values.subMap(0L, false, before, false).descendingKeySet()) {
      if (fromTo.test(values.lowerEntry(time).getValue(), values.floorEntry(time).getValue())) {
        return time;
      }
    }
    return 0;
  }
}
