package dev.staygone.processing;

import dev.staygone.spi.Body;
import java.util.List;

/** Parses and chunks a record's body. The engine may call it from several threads. */
public interface ContentProcessor {
  Result process(Body body);

  /** Whether this document's chunks are worth keeping rather than making again. */
  default boolean isCostly(Body.Document document) {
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
