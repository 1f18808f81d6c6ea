package dev.staygone.audit.text;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Lays a chunk over a rendering of its record. It starts from the chunk's rarest letters, and
 * follows both texts to the left and right for as long as they agree.
 */
final class Alignment {
  private static final int SEEDS = 16;
  private static final int COMMON = 500;
  private static final Pattern CUT_MARK_FIRST = Pattern.compile("\\s*(\\.\\.\\.|\u2026|##\\w)");

  /** The search was given up, which bounds the time for a chunk of a very repetitive record. */
  static final class TooCostly extends RuntimeException {
    private static final long serialVersionUID = 1L;

    TooCostly() {
      super(null, null, false, false);
    }
  }

  /** A stretch of the chunk's letters, and the stretch of the record's that corresponds to it. */
  record Stretch(int from, int to, int recordFrom, int recordTo) {
    int length() {
      return to - from;
    }
  }

  private record Point(int chunk, int record) {}

  private final Rendering rendering;
  private final Letters record;
  private final String text;
  private final Letters.Located located;
  private final Letters chunk;
  private final Set<Stretch> longest = new LinkedHashSet<>();
  private int longestLength;
  private long steps;

  private Alignment(Rendering rendering, String text) {
    this.rendering = rendering;
    this.record = rendering.letters();
    this.text = text;
    this.located = Letters.locate(text);
    this.chunk = located.letters;
    this.steps = 2_000_000L + 200L * chunk.length();
  }

  /** Stops at the first place where the whole chunk fits. */
  static Alignment first(Rendering rendering, String chunk) {
    Alignment alignment = new Alignment(rendering, chunk);
    alignment.search(alignment::fits);
    return alignment;
  }

  static Alignment all(Rendering rendering, String chunk) {
    Alignment alignment = new Alignment(rendering, chunk);
    alignment.search(stretch -> false);
    return alignment;
  }

  Rendering rendering() {
    return rendering;
  }

  String text() {
    return text;
  }

  Letters chunk() {
    return chunk;
  }

  /**
   * The chunk's own text for some of its letters, from the start of their line if they begin it.
   */
  String text(int from, int to) {
    return text.substring(offsetOf(from), offsetOf(to));
  }

  private int offsetOf(int letter) {
    if (letter == 0 || letter == chunk.length()) {
      return letter == 0 ? 0 : text.length();
    }
    int offset = located.offsetOf(letter);
    return chunk.hasGap(letter, Letters.LINE)
        ? Math.max(text.lastIndexOf('\n', offset), located.offsetOf(letter - 1)) + 1
        : offset;
  }

  /** Each place where the most letters agree. */
  Set<Stretch> longest() {
    return longest;
  }

  int longestLength() {
    return longestLength;
  }

  /** Whether all the chunk's letters are in the record, in one piece. */
  boolean isWhole() {
    return longestLength > 0 && longestLength == chunk.length();
  }

  /** Whether it is whole, and its first and last words are too, as far as that can be told. */
  boolean fits() {
    return longest.stream().anyMatch(this::fits);
  }

  /** Punctuation at a chunk's end shows that the splitter did not cut a word or a phrase there. */
  boolean fits(Stretch stretch) {
    if (stretch.length() < chunk.length()) {
      return false;
    }
    return (endAgrees(0, stretch.recordFrom()) || CUT_MARK_FIRST.matcher(text).lookingAt())
        && (endAgrees(chunk.length(), stretch.recordTo())
            || text.strip().endsWith("...")
            || text.strip().endsWith("\u2026"));
  }

  private boolean endAgrees(int at, int recordAt) {
    return !chunk.hasGap(at, Letters.PUNCTUATION)
        || record.startsLine(recordAt)
        || record.hasGap(recordAt, Letters.PUNCTUATION);
  }

  /** The one word that was added, removed or changed, if that is the only difference. */
  Optional<Stretch> singleEdit() {
    return longest.stream().limit(8).flatMap(stretch -> singleEdit(stretch).stream()).findFirst();
  }

  private Optional<Stretch> singleEdit(Stretch stretch) {
    if ((stretch.from() == 0) == (stretch.to() == chunk.length())) {
      return Optional.empty();
    }
    int direction = stretch.from() == 0 ? 1 : -1;
    int at = direction > 0 ? stretch.to() : stretch.from();
    int recordAt = direction > 0 ? stretch.recordTo() : stretch.recordFrom();
    // Two different words may begin or end with the same letters.
    while (at >= stretch.from()
        && at <= stretch.to()
        && !(chunk.startsWord(at) && record.startsWord(recordAt))) {
      at -= direction;
      recordAt -= direction;
    }
    if (at < stretch.from() || at > stretch.to()) {
      return Optional.empty();
    }
    int past = pastWord(chunk, at, direction);
    int recordPast = pastWord(record, recordAt, direction);
    for (Point resume :
        List.of(
            new Point(at, recordPast), new Point(past, recordPast), new Point(past, recordAt))) {
      if (follow(resume, direction).chunk() == (direction > 0 ? chunk.length() : 0)) {
        return Optional.of(
            new Stretch(
                Math.min(at, resume.chunk()),
                Math.max(at, resume.chunk()),
                Math.min(recordAt, resume.record()),
                Math.max(recordAt, resume.record())));
      }
    }
    return Optional.empty();
  }

  private static int pastWord(Letters letters, int at, int direction) {
    return direction > 0 ? letters.nextWord(at) : letters.wordStart(Math.max(0, at - 1));
  }

  private void search(Predicate<Stretch> enough) {
    String needle = chunk.text();
    if (needle.length() < GramIndex.GRAM) {
      int at = needle.isEmpty() ? -1 : record.text().indexOf(needle);
      while (at >= 0 && !enough.test(grow(new Point(0, at)))) {
        at = record.text().indexOf(needle, at + 1);
      }
      return;
    }
    Map<Integer, Stretch> byDiagonal = new HashMap<>();
    for (int seed : seeds()) {
      IntPredicate found =
          at -> {
            Stretch known = byDiagonal.get(at - seed);
            if (known != null && known.from() <= seed && seed < known.to()) {
              return false;
            }
            Stretch grown = grow(new Point(seed, at));
            byDiagonal.put(at - seed, grown);
            return enough.test(grown);
          };
      if (rendering.index().anyPosition(needle, seed, found)) {
        return;
      }
    }
  }

  /**
   * The rarest gram of each part of the chunk. One finds a chunk from which nothing was dropped.
   */
  private List<Integer> seeds() {
    int[] frequency = new int[chunk.length() - GramIndex.GRAM + 1];
    Arrays.setAll(frequency, at -> rendering.index().frequency(chunk.text(), at));
    Comparator<Integer> rarestFirst = Comparator.comparingInt(at -> frequency[at]);
    int part = (frequency.length + SEEDS - 1) / SEEDS;
    List<Integer> seeds = new ArrayList<>();
    for (int from = 0; from < frequency.length; from += part) {
      IntStream.range(from, Math.min(from + part, frequency.length))
          .filter(at -> frequency[at] > 0)
          .boxed()
          .min(rarestFirst)
          .ifPresent(seeds::add);
    }
    seeds.sort(rarestFirst);
    return seeds.stream().filter(at -> at.equals(seeds.get(0)) || frequency[at] <= COMMON).toList();
  }

  private Stretch grow(Point seed) {
    Point start = follow(seed, -1);
    Point end = follow(seed, 1);
    Stretch stretch = new Stretch(start.chunk(), end.chunk(), start.record(), end.record());
    if (stretch.length() > longestLength) {
      longest.clear();
      longestLength = stretch.length();
    }
    if (stretch.length() == longestLength) {
      longest.add(stretch);
    }
    return stretch;
  }

  /**
   * The furthest point to which the texts agree, with and without each optional part on the way.
   */
  private Point follow(Point start, int direction) {
    int ahead = direction > 0 ? 0 : -1;
    int end = direction > 0 ? chunk.length() : 0;
    int recordEnd = direction > 0 ? record.length() : 0;
    Deque<Point> open = new ArrayDeque<>(List.of(start));
    Set<Point> seen = new HashSet<>();
    Point furthest = start;
    while (!open.isEmpty() && furthest.chunk() != end) {
      Point point = open.pop();
      int at = point.chunk();
      int recordAt = point.record();
      for (; at != end; at += direction, recordAt += direction) {
        if (rendering.hasSkipAt(recordAt, direction)) {
          int here = at;
          rendering.skipsAt(
              recordAt,
              direction,
              to -> {
                if (seen.add(new Point(here, to))) {
                  open.push(new Point(here, to));
                }
              });
        }
        if (recordAt == recordEnd || !chunk.agrees(at + ahead, record, recordAt + ahead)) {
          break;
        }
      }
      steps -= 10 + Math.abs(at - point.chunk());
      if (steps < 0) {
        throw new TooCostly();
      }
      if ((at - furthest.chunk()) * direction > 0) {
        furthest = new Point(at, recordAt);
      }
    }
    return furthest;
  }
}
