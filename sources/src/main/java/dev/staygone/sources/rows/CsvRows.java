package dev.staygone.sources.rows;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.reader.CsvParseException;
import dev.staygone.spi.Problem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

final class CsvRows implements Rows {
  private static final String QUOTE_ADVICE =
      "Put a value that holds a separator, quote or line break in double quotes, and double the quotes within it.";

  private final TextFile file;
  private final CsvCells cells;
  private final Iterator<String[]> records;
  private final String[] headerCells;
  private final FieldNames fieldNames;

  /** The required columns that have spaces around their names. */
  private final int[] padded;

  /** The number of cells in the first row. Extra blank cells are allowed if every row has them. */
  private int width;

  CsvRows(TextFile file, List<String> required) {
    this.file = file;
    CsvLayout layout = CsvLayout.find(file, required);
    try {
      IOUtils.skipFully(file.reader(), layout.offset());
    } catch (IOException e) {
      throw file.failure(e);
    }
    cells = new CsvCells(file, layout.linesAbove());
    records = CsvCells.parser(layout.separator()).build(cells, file.reader()).iterator();
    headerCells = requireNonNull(read());
    fieldNames = header(headerCells, required);
    padded =
        required.stream()
            .mapToInt(fieldNames::placeOf)
            .filter(at -> isPadded(headerCells[at]))
            .toArray();
  }

  @Override
  public @Nullable Row next() {
    String[] row = read();
    if (row == null) {
      return null;
    }
    int columns = fieldNames.names().size();
    if (row.length != columns || width != columns) {
      checkWidth(row, columns);
    }
    if (columns > 1 && Arrays.equals(row, headerCells)) {
      throw file.problem(cells.line(), "the header appears again", "Remove this line.");
    }
    for (int at : padded) {
      // IDs are never trimmed, so " a" after a padded separator would silently miss the record "a".
      if (isPadded(row[at])) {
        throw file.problem(
            cells.line(),
            "the column '"
                + fieldNames.names().get(at)
                + "' has spaces around both its name and its value",
            "Remove the spaces around separators. If they belong to the value, remove them from the header only.");
      }
    }
    return new Row(
        file,
        cells.line(),
        fieldNames,
        row.length == columns ? row : Arrays.copyOf(row, columns),
        null);
  }

  @Override
  public RowFormat format() {
    return RowFormat.CSV;
  }

  @Override
  public void close() {
    file.close();
  }

  private FieldNames header(String[] row, List<String> required) {
    int columns = row.length;
    while (row[columns - 1].isBlank()) {
      columns--;
    }
    List<String> names = new ArrayList<>();
    for (int i = 0; i < columns; i++) {
      String name = FieldNames.unpadded(row[i]);
      if (name.startsWith("\"") && !row[i].startsWith("\"")) {
        throw file.problem(
            cells.line(),
            "column " + (i + 1) + " has a space before its opening quote",
            "Remove the spaces that follow separators.");
      }
      names.add(name.isEmpty() ? "column " + (i + 1) : name);
    }
    FieldNames found = new FieldNames(names);
    for (String name : required) {
      if (found.placeOf(name) == FieldNames.AMBIGUOUS) {
        throw file.problem(
            cells.line(),
            "the header has the column '" + name + "' twice",
            "Rename or remove one.");
      }
    }
    return found;
  }

  private static boolean isPadded(String cell) {
    return cell.startsWith(" ") || cell.endsWith(" ");
  }

  private void checkWidth(String[] row, int columns) {
    String has = "the row has " + row.length + (row.length == 1 ? " field" : " fields");
    if (row.length < columns) {
      throw file.problem(
          cells.line(),
          has + " and the header has " + columns + ", so it may be cut off",
          "Check that the file is whole, and give every row a separator for each column.");
    }
    if (!Arrays.stream(row, columns, row.length).allMatch(String::isBlank)) {
      throw file.problem(cells.line(), has + " and the header has " + columns, QUOTE_ADVICE);
    }
    // A stray separator pushes a row's empty last cell past the header, and shifts the others.
    if (width != 0 && width != row.length && columns > 1) {
      throw file.problem(cells.line(), has + " and the rows above have " + width, QUOTE_ADVICE);
    }
    width = row.length;
  }

  private String @Nullable [] read() {
    try {
      return records.hasNext() ? records.next() : null;
    } catch (UncheckedIOException e) {
      throw file.failure(requireNonNull(e.getCause()));
    } catch (CsvParseException e) {
      throw explain(requireNonNullElse(e.getCause(), e));
    }
  }

  /** The parser's own message may quote the row, so it is read and never passed on. */
  private Problem explain(Throwable error) {
    if (error instanceof Problem problem) {
      return problem;
    }
    String message = String.valueOf(error.getMessage());
    if (message.startsWith("The maximum buffer size")) {
      return file.tooLong(cells.line());
    }
    if (message.startsWith("Unclosed")) {
      return file.problem(
          cells.line(),
          "a quote is never closed, so the file may be cut off",
          "Check that the file is whole. " + QUOTE_ADVICE);
    }
    return file.problem(cells.line(), "text follows a closing quote", QUOTE_ADVICE);
  }
}
