package dev.staygone.sinks.lucene;

import java.time.Duration;

/**
 * When graphs are built and used.
 *
 * @param scannedRows a search that may return no more rows than this compares them all
 * @param fewestRows a segment's rows get a graph once this many of them lack one
 * @param heapBytes what one graph may take while it is built. A larger segment gets several.
 * @param pause the rest before each graph, in which a merge may make it needless
 * @param grace how long even a command that wrote nothing goes on building before it exits
 */
record GraphLimits(
    int scannedRows, int fewestRows, long heapBytes, Duration pause, Duration grace) {
  static final GraphLimits DEFAULT =
      new GraphLimits(
          10_000,
          1_000,
          Math.min(Runtime.getRuntime().maxMemory() / 8, 128 << 20),
          Duration.ofSeconds(1),
          Duration.ofSeconds(3));
}
