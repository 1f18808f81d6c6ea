package dev.staygone.bench;

import dev.staygone.spi.SinkType;
import java.util.List;
import java.util.Map;

/** A kind of store, with two places that do not exist yet: a sink's and a plain loader's. */
interface Target extends AutoCloseable {
  enum Place {
    OURS,
    PLAIN
  }

  /** A record, already chunked for the plain loader. */
  record Item(String id, String text, List<String> chunks) {}

  /** How long one way to load the store took. */
  record Load(String method, long nanos) {}

  SinkType type();

  /** What points a sink at a place. */
  Map<String, ?> settings(Place place);

  /**
   * Loads the items in each plain way that the store has, and throws unless all arrived. By then
   * the sink has filled its place, and another sink's claim has created the plain one.
   */
  List<Load> load(List<Item> items);

  /** Removes both places. */
  @Override
  void close();

  static long chunksIn(List<Item> items) {
    return items.stream().mapToLong(item -> item.chunks().size()).sum();
  }

  static void requireCount(long found, long expected) {
    if (found != expected) {
      throw new IllegalStateException("The plain load left " + found + " of " + expected);
    }
  }
}
