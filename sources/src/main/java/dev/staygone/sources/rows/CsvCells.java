package dev.staygone.sources.rows;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import org.jspecify.annotations.Nullable;

/** Collects the cells of each CSV row within the limits, and drops rows that are all blank. */
final class CsvCells extends CsvCallbackHandler<String[]> {
  private final TextFile file;
  private final long linesAbove;
  private final String[] cells = new String[Rows.MAX_FIELDS];
  private long line;
  private int count;
  private int chars;
  private boolean filled;

  CsvCells(TextFile file, long linesAbove) {
    this.file = file;
    this.linesAbove = linesAbove;
  }

  static CsvReader.CsvReaderBuilder parser(char separator) {
    return CsvReader.builder()
        .fieldSeparator(separator)
        .allowUnclosedQuote(false)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .maxBufferSize(Rows.MAX_ROW_CHARS + (64 << 10));
  }

  /** The line on which the latest row began. */
  long line() {
    return line;
  }

  @Override
  protected void beginRecord(long startingLine) {
    line = linesAbove + startingLine;
    count = 0;
    chars = 0;
    filled = false;
  }

  @Override
  protected void addField(char[] buffer, int offset, int length, boolean quoted) {
    chars += length;
    if (chars > Rows.MAX_ROW_CHARS) {
      throw file.tooLong(line);
    }
    if (count == cells.length) {
      throw file.tooWide(line);
    }
    String cell = new String(buffer, offset, length);
    filled = filled || !cell.isBlank();
    cells[count++] = cell;
  }

  @Override
  protected String @Nullable [] buildRecord() {
    String[] row = new String[count];
    for (int i = 0; i < count; i++) {
      row[i] = cells[i];
      cells[i] = "";
    }
    return filled ? row : null;
  }

  @Override
  protected RecordType getRecordType() {
    return RecordType.DATA;
  }

  @Override
  protected int getFieldCount() {
    return count;
  }

  @Override
  protected void setComment(char[] buffer, int offset, int length) {}

  @Override
  protected void setEmpty() {}
}
