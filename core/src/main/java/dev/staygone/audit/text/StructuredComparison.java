package dev.staygone.audit.text;

import dev.staygone.audit.text.RecordText.Match;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Compares chunks with a record that is made of fields. A loader may choose among them, reorder
 * them and put its own words between them, none of which makes a chunk stale.
 */
abstract sealed class StructuredComparison implements ChunkComparison
    permits CsvComparison, JsonComparison {
  /** What a loader changes when it reads values as numbers or as missing, and prints them again. */
  private static final Pattern RETYPED =
      Pattern.compile(
          "(?i)\\b(?:nan|none|null|n/a|na)\\b|(?<=\\d)\\.0{1,20}+\\b|(?<=\\.\\d{0,20}[1-9])0{1,20}+\\b|(?<![\\w.])0{1,20}(?=\\d)");

  private final Margins margins;

  StructuredComparison(Margins margins) {
    this.margins = margins;
  }

  static String retyped(String text) {
    return RETYPED.matcher(text).replaceAll("");
  }

  /**
   * Judges a chunk that does not fit.
   *
   * @param alignment with a rendering that has one field on each line
   * @param verbatim whether the chunk has the file's own syntax, and so no words of a template
   */
  final Match judgeDifference(Alignment alignment, boolean verbatim) {
    if (alignment.isWhole()) {
      return verbatim ? Match.STALE : Match.UNSURE;
    }
    if (alignment.chunk().isEmpty()) {
      return Match.UNSURE;
    }
    Optional<Match> withMargins = margins.judge(alignment).filter(match -> match == Match.CURRENT);
    if (withMargins.isPresent()) {
      return Match.CURRENT;
    }
    if (alignment.singleEdit().filter(edit -> isEdit(alignment, edit, verbatim)).isPresent()) {
      return Match.STALE;
    }
    if (Overlap.readsAsSummary(alignment.text())) {
      return Match.UNSURE;
    }
    Overlap overlap = new Overlap(alignment);
    boolean lost =
        verbatim
            ? overlap.unknownWords() > 0 && hasUnknownValue(alignment)
            : (alignment.longestLength() >= 40 && overlap.hasLostSentence())
                || (overlap.unknownWords() > 2 && overlap.sharedVocabulary() == 0);
    return lost ? Match.STALE : Match.UNSURE;
  }

  private static boolean hasUnknownValue(Alignment alignment) {
    Letters chunk = alignment.chunk();
    for (int at = 0; at < chunk.length(); at = chunk.nextWord(at)) {
      if (isUnknownValue(alignment, at, chunk.nextWord(at))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isUnknownValue(Alignment alignment, int from, int to) {
    return from < to
        && !alignment.text(from, to).contains(":")
        && !alignment.rendering().has(alignment.chunk().text(from, to));
  }

  private static boolean isEdit(Alignment alignment, Alignment.Stretch edit, boolean verbatim) {
    Letters record = alignment.rendering().letters();
    boolean startsField = record.startsLine(edit.recordFrom());
    boolean endsField = record.startsLine(edit.recordTo());
    if (edit.length() == 0) {
      return !(startsField && endsField);
    }
    if (!startsField && !endsField) {
      return true;
    }
    boolean label = alignment.text(edit.from(), edit.to()).contains(":");
    return (verbatim && !label)
        || (alignment.chunk().words().size() > 3
            && isUnknownValue(alignment, edit.from(), edit.to()));
  }
}
