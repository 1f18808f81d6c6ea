package dev.staygone.sources.rows;

import java.nio.file.Path;
import java.util.Locale;

/** The format of a file of rows. */
public enum RowFormat {
  /** Separated by commas, semicolons or tabs, under a header. */
  CSV,
  /** One JSON object after another, or one array of objects. */
  JSONL;

  static RowFormat of(Path file, String head) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    return switch (name.substring(name.lastIndexOf('.') + 1)) {
      case "csv", "tsv" -> CSV;
      case "jsonl", "ndjson", "json" -> JSONL;
      default -> head.strip().startsWith("{") || head.strip().startsWith("[") ? JSONL : CSV;
    };
  }
}
