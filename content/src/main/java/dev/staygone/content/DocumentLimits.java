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

  /** Files, attachments and parts of mail within one document. */
  static final int PARTS = 10_000;

  /** Attachments within attachments. */
  static final int ATTACHMENT_DEPTH = 10;

  /** A sheet has no more in any spreadsheet program. */
  static final int COLUMNS = 16_384;

  /** Pages that are read by OCR. The text names those that are left. */
  static final int SCANNED_PAGES = 100;

  static final int MEGAPIXELS = 200;

  static final int PARSER_HEAP_MB = 768;
  static final Duration PARSE_TIME = Duration.ofMinutes(2);

  private DocumentLimits() {}
}
