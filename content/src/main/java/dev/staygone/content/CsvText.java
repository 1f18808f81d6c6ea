package dev.staygone.content;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** Reads a CSV or TSV file as a table, whose first row of several cells is the header. */
final class CsvText {
  private static final int SAMPLE = 4096;

  private CsvText() {}

  static List<Block> blocks(byte[] bytes, boolean tabs) {
    try (BufferedReader text = new BufferedReader(TextDecoder.reader(bytes))) {
      CSVFormat format =
          CSVFormat.DEFAULT
              .builder()
              .setDelimiter(tabs ? '\t' : separatorOf(text))
              .setTrailingData(true)
              .get();
      BlockWriter out = new BlockWriter();
      out.startTable();
      for (CSVRecord row : CSVParser.parse(text, format)) {
        for (String cell : row) {
          out.startCell();
          out.text(cell);
          out.endParagraph();
        }
        out.endRow();
      }
      return out.blocks();
    } catch (IOException | UncheckedIOException unclosedQuote) {
      throw new UnreadableDocument(UnreadableReason.CORRUPT);
    }
  }

  /** The most frequent one in the first line that has any, outside quotes. */
  private static char separatorOf(BufferedReader text) throws IOException {
    char[] start = new char[SAMPLE];
    text.mark(SAMPLE);
    int length = Math.max(0, text.read(start));
    text.reset();
    String line =
        new String(start, 0, length)
            .replaceAll("\"[^\"]*\"", "")
            .lines()
            .filter(one -> one.chars().anyMatch(c -> c == ',' || c == ';' || c == '\t'))
            .findFirst()
            .orElse("");
    return Collections.max(
        List.of(',', ';', '\t'),
        Comparator.comparingLong(mark -> line.chars().filter(c -> c == mark).count()));
  }
}
