package dev.staygone.sources.rows;

import de.siegmar.fastcsv.reader.CsvParseException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a CSV file's header is, and its separator. The header is the first line that has every
 * required name under some separator.
 *
 * @param offset the number of characters before the header
 */
record CsvLayout(char separator, int offset, int linesAbove) {
  private static final int MAX_LINES_ABOVE = 100;
  private static final Pattern LINE = Pattern.compile("([^\r\n]*)(?:\r\n?|\n|\\z)");
  private static final Pattern DECLARATION = Pattern.compile("(?i)\"?sep=([^\"])\"?[,;\t ]*");

  static CsvLayout find(TextFile file, List<String> required) {
    String head = file.head();
    String separators = ",;\t";
    String above = "";
    Matcher line = LINE.matcher(head);
    for (int number = 0; number <= MAX_LINES_ABOVE && line.find(); number++) {
      String text = line.group(1);
      Matcher declaration = DECLARATION.matcher(text);
      if (declaration.matches()) {
        separators = declaration.group(1);
      } else if (!text.isBlank()) {
        String rest = head.substring(line.start());
        List<Reading> readings =
            separators
                .chars()
                .mapToObj(separator -> Reading.of(rest, (char) separator))
                .filter(reading -> reading.names(required))
                .toList();
        if (!readings.isEmpty()) {
          Reading header = choose(readings, file, number + 1);
          if (header.filled() > 1
              && Reading.of(above, header.separator()).filled() >= header.filled()) {
            // The line above may be the real header, and this one a data row that has the column's
            // name.
            throw file.problem(
                number + 1,
                "this looks like the header, but so does the line above it",
                "Make sure that the header has "
                    + columns(required)
                    + ", and remove any title above it.");
          }
          return new CsvLayout(header.separator(), line.start(), number);
        }
      }
      above = text;
    }
    throw file.problem(
        head.isBlank() ? "is empty" : "has no header with " + columns(required),
        "Begin the file with a line that names "
            + columns(required)
            + ", and separate columns with commas, semicolons or tabs.");
  }

  private static Reading choose(List<Reading> readings, TextFile file, int line) {
    List<Reading> splitting = readings.stream().filter(it -> it.cells().size() > 1).toList();
    if (splitting.size() > 1) {
      throw file.problem(
          line,
          "the header can be split by more than one separator",
          "Use one separator, or name it in a first line such as sep=;");
    }
    return splitting.isEmpty() ? readings.get(0) : splitting.get(0);
  }

  private static String columns(List<String> names) {
    return (names.size() == 1 ? "the column '" : "the columns '")
        + String.join("', '", names)
        + "'";
  }

  /**
   * The first row of some text, parsed with one separator. It has no cells if it does not parse.
   */
  private record Reading(char separator, List<String> cells) {
    static Reading of(String text, char separator) {
      try {
        return new Reading(
            separator, CsvCells.parser(separator).ofSingleCsvRecord(text).getFields());
      } catch (CsvParseException e) {
        return new Reading(separator, List.of());
      }
    }

    boolean names(List<String> required) {
      FieldNames fieldNames = new FieldNames(cells);
      return required.stream().allMatch(name -> fieldNames.placeOf(name) != FieldNames.ABSENT);
    }

    long filled() {
      return cells.stream().filter(cell -> !cell.isBlank()).count();
    }
  }
}
