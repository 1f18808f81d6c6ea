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
    Path path,
    @Nullable String list,
    @Nullable RowFormat format,
    Charset encoding,
    ExportMapping mapping,
    Clock clock) {
  /** Receives rows. */
  interface Visitor {
    void visit(String id, Row row, RowFormat format);

    /** A last row of totals. One with an ID can still be fetched, in case it is a live record. */
    default void visitTotals(Row row, @Nullable String id) {
      if (id != null) {
        visit(id, row, RowFormat.CSV);
      }
    }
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
    Rows rows = Rows.openExport(path, mapping.idField(), list, format, encoding);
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
      List<String> unseen = new ArrayList<>(mapping.expected());
      boolean any = false;
      for (Row row = rows.next(); row != null; ) {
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
        boolean mayBeTotals =
            rows.format() == RowFormat.CSV && TotalsRow.mayBe(row, mapping.idField());
        if (!mayBeTotals) {
          visitor.visit(row.id(mapping.idField()), row, rows.format());
        }
        Row next = rows.next();
        if (mayBeTotals) {
          visitLikeTotals(stamp, row, next == null, visitor);
        }
        row = next;
      }
      if (any) {
        requireNone(unseen);
      }
    }
  }

  private void visitLikeTotals(FileStamp stamp, Row row, boolean isLast, Visitor visitor) {
    String field = mapping.idField();
    if (isLast) {
      try (Rows again = open(stamp)) {
        if (TotalsRow.is(row, field, again)) {
          visitor.visitTotals(row, row.texts(field).isEmpty() ? null : row.id(field));
          return;
        }
      }
    }
    visitor.visit(row.id(field), row, RowFormat.CSV);
  }

  private static void removeSeen(List<String> unseen, Row row) {
    unseen.removeIf(name -> row.kind(name) != Row.Kind.ABSENT);
  }

  private void requireNone(List<String> unseen) {
    if (!unseen.isEmpty()) {
      throw Problem.badInput(
          "No row of " + path + " has the field '" + unseen.get(0) + "'.",
          "Correct the name in the source's text, title, readers, fields or gone_when, or export that field.");
    }
  }
}
