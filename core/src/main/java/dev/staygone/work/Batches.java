package dev.staygone.work;

import java.util.ArrayList;
import java.util.List;

/** Splits a list into batches. */
public final class Batches {
  private Batches() {}

  /** Returns views of the list. A size below one counts as one, as it may come from a connector. */
  public static <T> List<List<T>> of(List<T> items, int size) {
    List<List<T>> batches = new ArrayList<>();
    for (int from = 0; from < items.size(); ) {
      int to = from + Math.min(items.size() - from, Math.max(1, size));
      batches.add(items.subList(from, to));
      from = to;
    }
    return batches;
  }
}
