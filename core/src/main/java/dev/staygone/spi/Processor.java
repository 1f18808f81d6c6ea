package dev.staygone.spi;

import java.util.List;

/** Parses and chunks a record's body. The engine may call it from several threads. */
public interface Processor {
  Result process(Content content);

  /** Whether this document's chunks are worth keeping rather than making again. */
  default boolean isCostly(Content.Document document) {
    return true;
  }

  /** What became of one body. */
  sealed interface Result {}

  /** The body's text in order. There are no chunks where it has no text. */
  record Chunks(List<String> chunks) implements Result {}

  /**
   * The body itself is at fault, so the record becomes a dead letter.
   *
   * @param reason a sentence that quotes nothing from the body
   */
  record Unprocessable(String reason) implements Result {}
}
