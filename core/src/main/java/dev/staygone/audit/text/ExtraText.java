package dev.staygone.audit.text;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Text that a chunk has and its record lacks, where the chunk does not show that an edit is the
 * cause. It was either removed from the record, or derived from it by the pipeline.
 *
 * @param besideFragment whether the part that the record has is so short that a summary may quote
 *     it
 * @param looksDerived whether it reads like a summary, a question or a translation
 */
public record ExtraText(Place place, boolean besideFragment, boolean looksDerived) {
  /** So many letters seldom agree by chance. */
  private static final int QUOTE = 24;

  /** A model seldom copies so many letters in one piece. */
  private static final int LONG_QUOTE = 120;

  private static final Pattern SENTENCE_BREAK = Pattern.compile("\\R|(?<=[.!?])\\s|(?<=\u3002)");

  /** How far from its old place an edit may have moved the rest of a chunk, in letters. */
  private static final int SHIFT = 200;

  private static final int MOST_ADDED_LINES = 6;

  /** Where it is, next to the part of the chunk that the record has. */
  public enum Place {
    BEFORE,
    AFTER,
    THROUGHOUT
  }

  /** Nothing if the chunk was cut from the record, which was then edited within it. */
  static Optional<ExtraText> in(String chunk, List<Rendering> renderings) {
    Alignment closest = closest(chunk, renderings);
    if (closest.isWhole() || showsEdit(closest)) {
      return Optional.empty();
    }
    List<String> lines = chunk.lines().filter(line -> !Letters.of(line).isEmpty()).toList();
    if (showsEditBetweenAddedLines(lines, closest.longestLength(), renderings)) {
      return Optional.empty();
    }
    int length = closest.chunk().length();
    Alignment.Stretch quote =
        closest.longest().stream()
            .findFirst()
            .filter(part -> part.length() >= QUOTE)
            .orElse(new Alignment.Stretch(0, 0, 0, 0));

    String extra = closest.text(0, quote.from()) + "\n" + closest.text(quote.to(), length);
    boolean looksDerived = looksDerived(extra, closest.rendering());
    if (quote.length() > 0 && (quote.from() == 0 || quote.to() == length)) {
      return Optional.of(
          new ExtraText(
              quote.from() == 0 ? Place.AFTER : Place.BEFORE,
              quote.length() < Math.min(LONG_QUOTE, length / 2),
              looksDerived));
    }
    List<String> sentences =
        SENTENCE_BREAK.splitAsStream(chunk).filter(one -> !Letters.of(one).isEmpty()).toList();
    Place place =
        closest(sentences.get(0), renderings).isWhole()
            ? Place.AFTER
            : closest(sentences.get(sentences.size() - 1), renderings).isWhole()
                ? Place.BEFORE
                : Place.THROUGHOUT;
    return Optional.of(new ExtraText(place, place != Place.THROUGHOUT, looksDerived));
  }

  /** Whether the chunk has more of the record than a summary would quote. */
  public boolean isAnchored() {
    return place != Place.THROUGHOUT && !besideFragment;
  }

  private static Alignment closest(String text, List<Rendering> renderings) {
    return renderings.stream()
        .map(rendering -> Alignment.first(rendering, text))
        .max(Comparator.comparingInt(Alignment::longestLength))
        .orElseThrow();
  }

  private static boolean showsEdit(Alignment alignment) {
    return (alignment.singleEdit().isPresent() && alignment.chunk().words().size() > 2)
        || hasGapInPlace(alignment);
  }

  /** Whether the chunk's ends are still around the same spot, with words between them lost. */
  private static boolean hasGapInPlace(Alignment alignment) {
    Letters chunk = alignment.chunk();
    Letters record = alignment.rendering().letters();
    int length = chunk.length();
    if (alignment.longestLength() < QUOTE) {
      return false;
    }
    Alignment.Stretch part = alignment.longest().iterator().next();
    boolean start =
        part.from() == 0
            || record
                .text(part.recordFrom() - part.from() - SHIFT, part.recordFrom() + Overlap.PHRASE)
                .contains(chunk.text(0, Overlap.PHRASE));
    boolean end =
        part.to() == length
            || record
                .text(
                    part.recordTo() - Overlap.PHRASE, part.recordTo() + length - part.to() + SHIFT)
                .contains(chunk.text(length - Overlap.PHRASE, length));
    if (!start || !end) {
      return false;
    }
    Overlap overlap = new Overlap(alignment);
    return overlap.unknownWords() > 0 && overlap.breaks() <= 2 + length / 300;
  }

  /** A chunk with a generated line before or after it can be edited like any other. */
  private static boolean showsEditBetweenAddedLines(
      List<String> lines, int agreeing, List<Rendering> renderings) {
    int all = lines.size();
    int length = String.join("\n", lines).length();
    return IntStream.rangeClosed(1, Math.min(MOST_ADDED_LINES, all - 1))
        .boxed()
        .flatMap(added -> Stream.of(lines.subList(added, all), lines.subList(0, all - added)))
        .map(rest -> String.join("\n", rest))
        .filter(rest -> rest.length() * 2 > length && Letters.of(rest).length() >= agreeing)
        .map(rest -> closest(rest, renderings))
        .anyMatch(
            rest ->
                hasGapInPlace(rest)
                    || rest.singleEdit()
                        .filter(word -> word.from() > 0 && word.to() < rest.chunk().length())
                        .isPresent());
  }

  private static boolean looksDerived(String text, Rendering record) {
    List<String> words = Letters.of(text).words();
    // Two texts in one language share at least its short words.
    boolean translated =
        words.size() >= 8 && words.stream().filter(record::has).count() * 8 < words.size();
    List<String> telling =
        words.stream().filter(word -> word.length() > 3 || word.charAt(0) >= '\u0e00').toList();
    boolean restated =
        telling.stream().filter(record::has).count() * 2 >= Math.max(1, telling.size());
    return translated
        || restated
        || text.strip().matches("(?s).*[?\uff1f]")
        || Overlap.readsAsSummary(text);
  }
}
