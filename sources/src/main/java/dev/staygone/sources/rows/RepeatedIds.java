package dev.staygone.sources.rows;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Finds the rows that repeat an earlier row's ID with different content. Their fingerprints are
 * sharded on disk, and only one shard is in memory at a time.
 */
public final class RepeatedIds implements AutoCloseable {
  private static final int SHARD_BITS = 8;

  /** An entry is the ID's fingerprint, the version's, the row's number and its line. */
  private static final int ENTRY = 4;

  private static final int BLOCK = 128 * ENTRY;

  private final Fingerprints fingerprints;
  private final BlockFile scratch;
  private final Shard[] shards = new Shard[1 << SHARD_BITS];
  private long rows;

  /**
   * A row that differs from the previous row with its ID.
   *
   * @param row counted from 0
   */
  public record Repeat(long row, long line, long earlierLine) {}

  public RepeatedIds(Path scratchDir, Fingerprints fingerprints) {
    this.fingerprints = fingerprints;
    this.scratch = new BlockFile(scratchDir, BLOCK);
    Arrays.setAll(shards, unused -> new Shard());
  }

  /** The line is used only in the resulting {@link Repeat}. */
  public void add(String id, String version, long line) {
    long print = fingerprints.of(id);
    shards[(int) (print >>> (Long.SIZE - SHARD_BITS))].add(print, fingerprints.of(version), line);
    rows++;
  }

  /** Reports the repeats in no particular order. */
  public void find(Consumer<Repeat> repeats) {
    long[] block = new long[BLOCK];
    for (Shard shard : shards) {
      Map<Long, Seen> last = new HashMap<>();
      for (int number : shard.spilled.build().toArray()) {
        scratch.read(number, block);
        compare(block, BLOCK, last, repeats);
      }
      compare(shard.tail, shard.filled, last, repeats);
    }
  }

  @Override
  public void close() {
    scratch.close();
  }

  private static void compare(
      long[] entries, int length, Map<Long, Seen> last, Consumer<Repeat> repeats) {
    for (int at = 0; at < length; at += ENTRY) {
      Seen seen = new Seen(entries[at + 1], entries[at + 3]);
      Seen earlier = last.put(entries[at], seen);
      if (earlier != null && earlier.version() != seen.version()) {
        repeats.accept(new Repeat(entries[at + 2], seen.line(), earlier.line()));
      }
    }
  }

  private record Seen(long version, long line) {}

  private final class Shard {
    private final IntStream.Builder spilled = IntStream.builder();
    private final long[] tail = new long[BLOCK];
    private int filled;

    void add(long id, long version, long line) {
      if (filled == BLOCK) {
        spilled.add(scratch.append(tail));
        filled = 0;
      }
      tail[filled++] = id;
      tail[filled++] = version;
      tail[filled++] = rows;
      tail[filled++] = line;
    }
  }
}
