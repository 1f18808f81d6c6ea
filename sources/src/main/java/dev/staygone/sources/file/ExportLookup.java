package dev.staygone.sources.file;

import dev.staygone.sources.rows.FileStamp;
import dev.staygone.sources.rows.Row;
import dev.staygone.sources.rows.Rows;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.Problem;
import org.jspecify.annotations.Nullable;

/** Reads chosen rows of one version of the export, going forward only. */
final class ExportLookup implements AutoCloseable {
  private final ExportFile export;
  private final FileStamp stamp;
  private @Nullable Rows rows;
  private long nextRow;
  private FetchAnswer.@Nullable Unknown failure;

  ExportLookup(ExportFile export, FileStamp stamp) {
    this.export = export;
    this.stamp = stamp;
  }

  /** Returns the answer for an ID that the index places in this row. */
  FetchAnswer answer(String id, long rowNumber) {
    if (failure != null) {
      return failure;
    }
    try {
      if (rows == null) {
        rows = export.open(stamp);
      }
      Row row = null;
      for (; nextRow <= rowNumber; nextRow++) {
        row = rows.next();
      }
      // Fingerprints can collide, so the row counts only if it has exactly this ID.
      return row != null && id.equals(row.unwrapped(export.mapping().idField()))
          ? export.mapping().answer(row, rows.format())
          : new FetchAnswer.Unknown("the row is not where the listing found it");
    } catch (Problem e) {
      failure = new FetchAnswer.Unknown(e.reason());
      return failure;
    }
  }

  @Override
  public void close() {
    if (rows != null) {
      rows.close();
    }
  }
}
