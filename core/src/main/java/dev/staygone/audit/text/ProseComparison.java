package dev.staygone.audit.text;

import dev.staygone.audit.text.RecordText.Match;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Compares chunks with plain text, Markdown, HTML or code, where every word must agree. */
final class ProseComparison implements ChunkComparison {
  private static final Pattern CONVERTER_MARKS =
      Pattern.compile(
          "(?m)!\\[[^\\]\\n]{0,500}+\\]|^[ \\t]{0,20}+\\d{1,4}\\\\?\\.(?=\\s)|[*_`#\\[\\]|>\\\\-]");

  /** How far the text that a loader gives may be from the file's. */
  enum Kind {
    TEXT,
    /** A loader may convert it to Markdown, and choose among its blocks. */
    HTML,
    /** A loader decodes it, as it does an email, so most differences say nothing. */
    ENCODED
  }

  private final Kind kind;
  private final Margins margins;
  private final List<Rendering> renderings = new ArrayList<>();

  ProseComparison(String text, Kind kind, Margins margins) {
    this.kind = kind;
    this.margins = margins;
    Markup markup = new Markup(text);
    markup.rendered().ifPresent(renderings::add);
    renderings.add(markup.raw());
  }

  @Override
  public List<Rendering> renderings(String chunk) {
    return renderings;
  }

  @Override
  public Match match(String chunk) {
    List<Alignment> alignments = new ArrayList<>();
    for (Rendering rendering : renderings) {
      Alignment alignment = Alignment.first(rendering, chunk);
      if (alignment.fits()) {
        return Match.CURRENT;
      }
      alignments.add(alignment);
    }
    Rendering visible = renderings.get(0);
    boolean converted =
        kind == Kind.HTML ? !chunk.contains("<") : renderings.size() == 1 && chunk.contains("</");
    if (converted) {
      Alignment plain =
          Alignment.first(
              visible, CONVERTER_MARKS.matcher(new Markup(chunk).visibleText()).replaceAll(" "));
      if (plain.fits() || plain.chunk().isEmpty()) {
        return kind == Kind.HTML && plain.fits() ? Match.CURRENT : Match.UNSURE;
      }
      alignments.add(plain);
    }
    List<Match> withMargins =
        alignments.stream().flatMap(alignment -> margins.judge(alignment).stream()).toList();
    if (withMargins.contains(Match.CURRENT)) {
      return Match.CURRENT;
    }
    if (!withMargins.isEmpty() && kind != Kind.ENCODED) {
      return withMargins.contains(Match.STALE) ? Match.STALE : Match.UNSURE;
    }
    // A page with no text of its own gets it from a script.
    if (kind == Kind.HTML && visible.letters().isEmpty()) {
      return Match.UNSURE;
    }
    return judgeDifference(
        Collections.max(alignments, Comparator.comparingInt(Alignment::longestLength)));
  }

  @Override
  public int length() {
    return renderings.get(0).letters().length();
  }

  @Override
  public boolean isReadableProse() {
    return kind != Kind.ENCODED && length() > 0;
  }

  @Override
  public boolean isPlainText() {
    return kind == Kind.TEXT;
  }

  private Match judgeDifference(Alignment closest) {
    if (kind == Kind.ENCODED) {
      return Match.UNSURE;
    }
    Letters record = closest.rendering().letters();
    Optional<Alignment.Stretch> edit = closest.singleEdit();
    if (closest.isWhole() || edit.isPresent()) {
      boolean blockLeftOut =
          kind == Kind.HTML
              && edit.filter(
                      word ->
                          word.length() == 0
                              && record.startsLine(word.recordFrom())
                              && record.startsLine(word.recordTo()))
                  .isPresent();
      return blockLeftOut ? Match.UNSURE : Match.STALE;
    }
    Overlap overlap = new Overlap(closest);
    int length = closest.chunk().length();
    if (overlap.inPhrases() < 0.5 && Overlap.readsAsSummary(closest.text())) {
      return Match.UNSURE;
    }
    boolean quotes = closest.longestLength() >= Math.min(60, length / 2);
    if (overlap.unknownWords() == 0 && overlap.sharedVocabulary() > 0.5) {
      // Nothing is lost, so the words were either edited in a few places or are arranged otherwise.
      boolean edited = quotes && overlap.breaks() <= 3 + length / 300;
      return edited && (kind == Kind.TEXT || breaksWithinBlock(closest))
          ? Match.STALE
          : Match.UNSURE;
    }
    // A long record has most words of any paragraph, so only a short one can show a paraphrase.
    boolean paraphrase =
        !quotes && record.length() < 8L * length + 1000 && overlap.sharedVocabulary() >= 0.6;
    return paraphrase ? Match.UNSURE : Match.STALE;
  }

  private static boolean breaksWithinBlock(Alignment alignment) {
    Letters chunk = alignment.chunk();
    Letters record = alignment.rendering().letters();
    return alignment.longest().stream()
        .allMatch(
            part ->
                (part.from() > 0 && !nearLineStart(record, part.recordFrom()))
                    || (part.to() < chunk.length() && !nearLineStart(record, part.recordTo())));
  }

  /** A few letters past the end of a block may agree by chance. */
  private static boolean nearLineStart(Letters record, int at) {
    return IntStream.rangeClosed(Math.max(0, at - 8), Math.min(record.length(), at + 8))
        .anyMatch(record::startsLine);
  }
}
