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

  /** A row with extra text. */
  record Sample(ExtraText.Place place, boolean looksDerived, Metadata metadata) {}

  /**
   * The rows that are counted together.
   *
   * @param place null for any
   * @param unmarked whether rows with other metadata are left out
   */
  private record Kind(ExtraText.@Nullable Place place, boolean unmarked) {
    static final Kind ANY = new Kind(null, false);

    /** The less a row looks derived, the more alike other rows must be to cast doubt on it. */
    static Kind like(Sample row) {
      return row.looksDerived() ? ANY : new Kind(row.place(), row.metadata() == Metadata.SAME);
    }

    static Stream<Kind> including(Sample row) {
      return Stream.of(
          ANY,
          new Kind(row.place(), false),
          new Kind(row.place(), row.metadata() != Metadata.OTHER));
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
    int from = Math.max(0, classOf(length) - 1);
    int halfAsLong = Math.max(0, classOf(length) - CLASSES_PER_DOUBLING);
    while (from > halfAsLong && others(records, from) < FEWEST_PEERS) {
      from--;
    }
    long peers = others(records, from);
    long alike = others(recordsWith.getOrDefault(Kind.like(row), new long[LENGTH_CLASSES]), from);
    return row.looksDerived() ? peers > 0 && alike * 3 <= peers : alike * 2 <= peers;
  }

  private static long others(long[] counts, int from) {
    return Math.max(0, Arrays.stream(counts, from, LENGTH_CLASSES).sum() - 1);
  }

  private static int classOf(int length) {
    return (int) (CLASSES_PER_DOUBLING * Math.log(Math.max(1, length)) / Math.log(2));
  }
}
