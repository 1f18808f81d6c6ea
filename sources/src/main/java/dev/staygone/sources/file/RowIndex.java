package dev.staygone.sources.file;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.staygone.sources.rows.FileErrors;
import dev.staygone.sources.rows.FileStamp;
import dev.staygone.spi.Problem;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A 64-bit fingerprint of each row's ID, in the order of one version of the export. Reading these
 * is far quicker than parsing it again: an ID with no fingerprint here is certainly absent, and a
 * scan for the others can stop at the last row that matches.
 *
 * <p>What does not fit one buffer goes to a file that is deleted on close. On Unix it loses its
 * name at once, so a killed process leaves nothing behind. One thread may use it at a time.
 */
final class RowIndex implements AutoCloseable {
  static final long ABSENT = -1;

  private static final int BUFFER_ROWS = 32 << 10;
  private static final int FILTER_BITS = 20;

  private final FileStamp stamp;
  private final Path scratchDir;
  private final long seed;
  private final long[] tail = new long[BUFFER_ROWS];
  private final ByteBuffer bytes =
      ByteBuffer.allocate(BUFFER_ROWS * Long.BYTES).order(ByteOrder.nativeOrder());
  private int tailRows;
  private long spilledRows;
  private @Nullable FileChannel spill;

  RowIndex(FileStamp stamp, Path scratchDir) {
    this.stamp = stamp;
    this.scratchDir = scratchDir;
    // Two IDs that collide in one export then part in the next.
    this.seed = mix(stamp.changed().toEpochMilli());
  }

  boolean describes(FileStamp current) {
    return stamp.equals(current);
  }

  void add(String id) {
    if (tailRows == BUFFER_ROWS) {
      spillTail();
    }
    tail[tailRows++] = fingerprint(id);
  }

  /** For each ID, the last row with its fingerprint, counted from 0, or {@link #ABSENT}. */
  long[] lastRows(List<String> ids) {
    Search search = new Search(ids.stream().mapToLong(this::fingerprint).toArray());
    if (spill != null) {
      long[] block = new long[BUFFER_ROWS];
      try {
        spill.position(0);
        for (long row = 0; row < spilledRows; row += BUFFER_ROWS) {
          IOUtils.readFully(spill, bytes.clear());
          bytes.flip().asLongBuffer().get(block);
          search.pass(block, BUFFER_ROWS, row);
        }
      } catch (IOException e) {
        throw failure(e);
      }
    }
    search.pass(tail, tailRows, spilledRows);
    return search.lastRows();
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(spill);
  }

  private void spillTail() {
    try {
      if (spill == null) {
        Path file = Files.createTempFile(Files.createDirectories(scratchDir), "rows", ".tmp");
        spill = FileChannel.open(file, READ, WRITE, DELETE_ON_CLOSE);
      }
      bytes.clear().asLongBuffer().put(tail);
      while (bytes.hasRemaining()) {
        spill.write(bytes);
      }
    } catch (IOException e) {
      throw failure(e);
    }
    spilledRows += tailRows;
    tailRows = 0;
  }

  private Problem failure(IOException error) {
    return Problem.failed(
        "A working file in " + scratchDir + " cannot be used: " + FileErrors.describe(error) + ".",
        "Check that data_dir is writable and has free space.");
  }

  private long fingerprint(String id) {
    long hash = mix(seed + id.length());
    int at = 0;
    for (; at + 4 <= id.length(); at += 4) {
      long low = id.charAt(at) | (long) id.charAt(at + 1) << 16;
      long high = id.charAt(at + 2) | (long) id.charAt(at + 3) << 16;
      hash = mix(hash ^ low ^ (high << 32));
    }
    for (; at < id.length(); at++) {
      hash = mix(hash ^ id.charAt(at));
    }
    return hash;
  }

  private static long mix(long value) {
    long mixed = (value ^ (value >>> 32)) * 0x9E3779B97F4A7C15L;
    return (mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L;
  }

  /** Looks for some fingerprints. A bit filter spares nearly every row the binary search. */
  private static final class Search {
    private final long[] asked;
    private final long[] sorted;
    private final long[] found;
    private final BitSet filter = new BitSet(1 << FILTER_BITS);

    Search(long[] asked) {
      this.asked = asked;
      sorted = Arrays.stream(asked).sorted().distinct().toArray();
      found = new long[sorted.length];
      Arrays.fill(found, ABSENT);
      for (long print : sorted) {
        filter.set(slot(print));
      }
    }

    void pass(long[] prints, int count, long firstRow) {
      for (int i = 0; i < count; i++) {
        if (filter.get(slot(prints[i]))) {
          int place = Arrays.binarySearch(sorted, prints[i]);
          if (place >= 0) {
            found[place] = firstRow + i;
          }
        }
      }
    }

    long[] lastRows() {
      return Arrays.stream(asked).map(print -> found[Arrays.binarySearch(sorted, print)]).toArray();
    }

    private static int slot(long print) {
      return (int) (print >>> (Long.SIZE - FILTER_BITS));
    }
  }
}
