package dev.staygone.audit.text;

import dev.staygone.audit.text.RecordText.Match;
import java.util.List;

/** Compares chunks with one kind of record. */
sealed interface ChunkComparison
    permits ProseComparison, StructuredComparison, ExtractedComparison {
  /** The chunk has at least one letter. */
  Match match(String chunk);

  /** The forms of the record in which this chunk may be. */
  List<Rendering> renderings(String chunk);

  /** The record's letters, without markup. */
  int length();

  /** Whether any loader's text should mostly be in the renderings, phrase by phrase. */
  default boolean isReadableProse() {
    return false;
  }

  /** Whether a loader has no cause to change or leave out a word. */
  default boolean isPlainText() {
    return false;
  }

  /** Whether the chunk has the syntax of the record's fields, and so was not written by a model. */
  default boolean hasFieldSyntax(String chunk) {
    return false;
  }
}
