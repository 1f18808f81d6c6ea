package dev.staygone.content;

import java.time.Duration;

/** The limits on one document, in addition to {@link dev.staygone.spi.Body#MAX_BYTES}. */
final class DocumentLimits {
  /** Characters that a parser may extract: some five thousand full pages. */
  static final int TEXT = 16_000_000;

  /** Levels of HTML or XML. Browsers stop nesting at 512. */
  static final int DEPTH = 500;

  /** The total unpacked size of a document's compressed parts. */
  static final int UNPACKED_MB = 256;

  /** Files within a Word document. */
  static final int PARTS = 10_000;

  static final int PARSER_HEAP_MB = 768;
  static final Duration PARSE_TIME = Duration.ofMinutes(2);

  private DocumentLimits() {}
}
