package dev.staygone.sources.file;

import dev.staygone.sources.rows.FileErrors;
import dev.staygone.sources.rows.FileStamp;
import dev.staygone.sources.rows.Row;
import dev.staygone.sources.rows.RowFormat;
import dev.staygone.sources.rows.Rows;
import dev.staygone.spi.Problem;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The exported file and how to read it. */
record ExportFile(
    Path path, @Nullable RowFormat format, Charset encoding, ExportMapping mapping, Clock clock) {
  /** Receives rows. */
  interface Visitor {
    void visit(String id, Row row, RowFormat format);
  }

  FileStamp stamp() {
    String cause;
    try {
      FileStamp stamp = FileStamp.of(path);
      if (stamp.regular()) {
        return stamp;
      }
      cause = "it is not a regular file";
    } catch (IOException e) {
      cause = FileErrors.describe(e);
    }
    throw Problem.failed(
        "The export " + path + " cannot be read: " + cause + ".",
        "Check the source's path, and that the export has been written.");
  }

  /** Opens the file, and throws if it no longer matches the stamp. */
  Rows open(FileStamp stamp) {
    stamp.settle(clock);
    Rows rows = Rows.open(path, List.of(mapping.idField()), format, encoding);
    try {
      if (!stamp.equals(stamp())) {
        throw FileErrors.changed(path);
      }
      return rows;
    } catch (Problem e) {
      rows.close();
      throw e;
    }
  }

  /** Visits every row. It returns only if the whole file is well formed. */
  void scan(FileStamp stamp, Visitor visitor) {
    try (Rows rows = open(stamp)) {
      // A misspelt field name must not be mistaken for an export with no text or no readers.
      List<String> unseen = new ArrayList<>(mapping.named());
      boolean any = false;
      for (Row row = rows.next(); row != null; row = rows.next()) {
        if (!unseen.isEmpty()) {
          if (!any && rows.format() == RowFormat.CSV) {
            // Only CSV must have these. JSON often omits the mark from rows that are not deleted.
            unseen.addAll(mapping.gone().markColumns());
          }
          removeSeen(unseen, row);
          if (rows.format() == RowFormat.CSV) {
            requireNone(unseen);
          }
        }
        any = true;
        visitor.visit(row.id(mapping.idField()), row, rows.format());
      }
      if (any) {
        requireNone(unseen);
      }
    }
  }

  private static void removeSeen(List<String> unseen, Row row) {
    unseen.removeIf(name -> row.kind(name) != Row.Kind.ABSENT);
  }

  private void requireNone(List<String> unseen) {
    if (!unseen.isEmpty()) {
      throw Problem.badInput(
          "No row of " + path + " has the field '" + unseen.get(0) + "'.",
          "Correct the name in the source's text, title, readers or gone_when, or export that field.");
    }
  }
}
