package dev.staygone.audit.text;

import dev.staygone.audit.text.RecordText.Match;
import java.util.List;
import java.util.Optional;

/**
 * Compares chunks with the text that a parser took from a file. Two extractors disagree on hyphens,
 * ligatures, reading order and page headers, so only a whole lost sentence makes a chunk stale.
 */
final class ExtractedComparison implements ChunkComparison {
  /** So many letters in one piece show that both extractors could read this part. */
  private static final int AGREEMENT = 24;

  private final Rendering text;
  private final Margins margins;

  /** Our text may lack sentences that the file has, so no chunk can be shown to be stale. */
  private final boolean partial;

  ExtractedComparison(String text, boolean partial, Margins margins) {
    this.partial = partial;
    this.text = new Rendering(text);
    this.margins = margins;
  }

  @Override
  public List<Rendering> renderings(String chunk) {
    return List.of(text);
  }

  @Override
  public int length() {
    return text.letters().length();
  }

  @Override
  public boolean isReadableProse() {
    return !partial;
  }

  @Override
  public Match match(String chunk) {
    Alignment alignment = Alignment.first(text, chunk);
    if (alignment.isWhole() || margins.judge(alignment).equals(Optional.of(Match.CURRENT))) {
      return Match.CURRENT;
    }
    Overlap overlap = new Overlap(alignment);
    if (overlap.unknownWords() == 0 && overlap.inPhrases() >= 0.9) {
      return Match.CURRENT;
    }
    return !partial && alignment.longestLength() >= AGREEMENT && overlap.hasLostSentence()
        ? Match.STALE
        : Match.UNSURE;
  }
}
