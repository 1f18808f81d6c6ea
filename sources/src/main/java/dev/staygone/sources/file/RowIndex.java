package dev.staygone.sources.file;

import dev.staygone.sources.rows.BlockFile;
import dev.staygone.sources.rows.FileStamp;
import dev.staygone.sources.rows.Fingerprints;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * A 64-bit fingerprint of each row's ID, in file order, for one version of the export. Reading it
 * is far quicker than parsing the file again. An ID with no matching fingerprint is certainly
 * absent, and a scan for the others can stop at the last matching row.
 *
 * <p>What does not fit in one buffer goes to disk. It is not thread-safe.
 */
final class RowIndex implements AutoCloseable {
  static final long ABSENT = -1;

  private static final int BUFFER_ROWS = 32 << 10;
  private static final int FILTER_BITS = 20;

  private final FileStamp stamp;
  private final Fingerprints fingerprints;
  private final BlockFile spill;
  private final long[] tail = new long[BUFFER_ROWS];
  private int tailRows;

  RowIndex(FileStamp stamp, Path scratchDir) {
    this.stamp = stamp;
    this.spill = new BlockFile(scratchDir, BUFFER_ROWS);
    // The seed changes with the file, so IDs that collide in one export differ in the next.
    this.fingerprints = new Fingerprints(stamp.changed().toEpochMilli());
  }

  boolean describes(FileStamp current) {
    return stamp.equals(current);
  }

  void add(String id) {
    if (tailRows == BUFFER_ROWS) {
      spill.append(tail);
      tailRows = 0;
    }
    tail[tailRows++] = fingerprints.of(id);
  }

  /** For each ID, the last row with its fingerprint, counted from 0, or {@link #ABSENT}. */
  long[] lastRows(List<String> ids) {
    Search search = new Search(ids.stream().mapToLong(fingerprints::of).toArray());
    long[] block = new long[BUFFER_ROWS];
    long row = 0;
    for (int number = 0; number < spill.blocks(); number++, row += BUFFER_ROWS) {
      spill.read(number, block);
      search.pass(block, BUFFER_ROWS, row);
    }
    search.pass(tail, tailRows, row);
    return search.lastRows();
  }

  @Override
  public void close() {
    spill.close();
  }

  /**
   * Searches for a set of fingerprints. A bit filter skips the binary search for nearly every row.
   */
  private static final class Search {
    private final long[] wanted;
    private final long[] sorted;
    private final long[] found;
    private final BitSet filter = new BitSet(1 << FILTER_BITS);

    Search(long[] wanted) {
      this.wanted = wanted;
      sorted = Arrays.stream(wanted).sorted().distinct().toArray();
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
      return Arrays.stream(wanted)
          .map(print -> found[Arrays.binarySearch(sorted, print)])
          .toArray();
    }

    private static int slot(long print) {
      return (int) (print >>> (Long.SIZE - FILTER_BITS));
    }
  }
}
