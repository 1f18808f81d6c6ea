package dev.staygone.audit;

import dev.staygone.audit.text.ExtraText;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells removed text from derived text by how many records have such rows. A pipeline that writes
 * summaries does so for most records, or for most long ones, whereas edits touch few. So a record
 * is compared with its peers: the others that are about as long, or longer.
 */
final class ExtraTextCensus {
  private static final int CLASSES_PER_DOUBLING = 4;
  private static final int LENGTH_CLASSES = 32 * CLASSES_PER_DOUBLING;
  private static final int FEWEST_PEERS = 2;

  private final long[] records = new long[LENGTH_CLASSES];
  private final Map<Kind, long[]> recordsWith = new HashMap<>();

  /** How a row's metadata compares with that of its record's current rows. */
  enum Metadata {
    SAME,
    OTHER,
    UNKNOWN
  }

  /**
   * A row with extra text.
   *
   * @param everyRow whether all of its record's rows have extra text
   */
  record Sample(ExtraText text, Metadata metadata, boolean everyRow) {
    boolean looksDerived() {
      return text.looksDerived() || metadata == Metadata.OTHER || everyRow;
    }
  }

  /**
   * The rows that are counted together.
   *
   * @param place null for any
   * @param unmarked whether rows with other metadata are left out
   */
  private record Kind(ExtraText.@Nullable Place place, boolean unmarked) {
    static final Kind ANY = new Kind(null, false);

    /** The rows that cast doubt on this one if they are common. */
    static Kind like(Sample row) {
      return row.text().besideFragment()
          ? ANY
          : new Kind(row.text().place(), row.metadata() == Metadata.SAME);
    }

    static Stream<Kind> including(Sample row) {
      ExtraText.Place place = row.text().place();
      if (place == ExtraText.Place.AFTER && row.text().besideFragment()) {
        // It may be a summary under its record's title.
        place = ExtraText.Place.THROUGHOUT;
      }
      return Stream.of(
          ANY, new Kind(place, false), new Kind(place, row.metadata() != Metadata.OTHER));
    }
  }

  /** Counts one record. */
  void add(int length, Set<Sample> rows) {
    int lengthClass = classOf(length);
    records[lengthClass]++;
    rows.stream()
        .flatMap(Kind::including)
        .distinct()
        .forEach(
            kind ->
                recordsWith
                    .computeIfAbsent(kind, unused -> new long[LENGTH_CLASSES])[lengthClass]++);
  }

  /** Whether the row's text was removed from its record, which is among those counted. */
  boolean wasRemoved(int length, Sample row) {
    long[] recordsAlike = recordsWith.getOrDefault(Kind.like(row), new long[LENGTH_CLASSES]);
    int own = classOf(length);
    // Just above the length at which a pipeline begins to summarize, many peers are below it.
    for (int longer = own + 1;
        longer <= own + CLASSES_PER_DOUBLING && longer < LENGTH_CLASSES;
        longer++) {
      long alike = sum(recordsAlike, longer);
      if (recordsAlike[longer] > 0
          && alike >= FEWEST_PEERS
          && alike * 4 >= sum(records, longer) * 3) {
        return false;
      }
    }
    int from = Math.max(0, own - 1);
    while (from > Math.max(0, own - CLASSES_PER_DOUBLING) && sum(records, from) <= FEWEST_PEERS) {
      from--;
    }
    long peers = Math.max(0, sum(records, from) - 1);
    long alike = Math.max(0, sum(recordsAlike, from) - 1);
    return row.looksDerived() ? peers > 0 && alike * 3 <= peers : alike * 2 <= peers;
  }

  private static long sum(long[] counts, int fromClass) {
    return Arrays.stream(counts, fromClass, LENGTH_CLASSES).sum();
  }

  private static int classOf(int length) {
    return (int) (CLASSES_PER_DOUBLING * Math.log(Math.max(1, length)) / Math.log(2));
  }
}
