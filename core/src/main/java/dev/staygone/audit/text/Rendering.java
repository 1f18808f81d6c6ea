package dev.staygone.audit.text;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** One form in which a loader may have read a record, with the parts that it may have dropped. */
final class Rendering {
  /** Offsets in a text. */
  record Span(int from, int to) {}

  private final Letters letters;
  private final GramIndex index;
  private final Skips forward;
  private final Skips backward;
  private final Outline outline;
  private long @Nullable [] vocabulary;

  Rendering(String text) {
    this(text, List.of(), List.of());
  }

  Rendering(String text, List<Span> optional, List<Outline.Heading> headings) {
    Letters.Located located = Letters.locate(text);
    letters = located.letters;
    index = new GramIndex(letters.text());
    List<Span> spans =
        optional.stream()
            .map(span -> new Span(located.before(span.from()), located.before(span.to())))
            .filter(span -> span.from() < span.to())
            .toList();
    forward = new Skips(spans.stream().mapToLong(span -> pair(span.from(), span.to())));
    backward = new Skips(spans.stream().mapToLong(span -> pair(span.to(), span.from())));
    outline = new Outline(headings, located);
  }

  static long pair(int high, int low) {
    return (long) high << 32 | low;
  }

  Letters letters() {
    return letters;
  }

  GramIndex index() {
    return index;
  }

  Outline outline() {
    return outline;
  }

  /** Gives the other end of each optional part that starts here, going in this direction. */
  void skipsAt(int at, int direction, IntConsumer to) {
    (direction > 0 ? forward : backward).from(at, to);
  }

  boolean hasSkipAt(int at, int direction) {
    return (direction > 0 ? forward : backward).starts.get(at);
  }

  /** Whether the record has these letters as a word, or, if they are many, anywhere. */
  boolean has(String word) {
    if (word.length() >= GramIndex.GRAM) {
      return index.contains(word);
    }
    if (vocabulary == null) {
      LongStream.Builder words = LongStream.builder();
      for (int at = 0, next; at < letters.length(); at = next) {
        next = letters.nextWord(at);
        if (next - at < GramIndex.GRAM) {
          words.add(packed(letters.text(at, next)));
        }
      }
      vocabulary = words.build().sorted().distinct().toArray();
    }
    return Arrays.binarySearch(vocabulary, packed(word)) >= 0;
  }

  private static long packed(String shortWord) {
    return shortWord.chars().asLongStream().reduce(0, (packed, c) -> packed << 16 | c);
  }

  private static final class Skips {
    private final BitSet starts = new BitSet();
    private final long[] pairs;

    Skips(LongStream unsorted) {
      pairs = unsorted.sorted().distinct().toArray();
      Arrays.stream(pairs).forEach(pair -> starts.set((int) (pair >> 32)));
    }

    void from(int at, IntConsumer to) {
      int found = Arrays.binarySearch(pairs, pair(at, 0));
      for (int i = found < 0 ? -found - 1 : found; i < pairs.length && pairs[i] >> 32 == at; i++) {
        to.accept((int) pairs[i]);
      }
    }
  }
}
