package dev.staygone.sources.rows;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.staygone.spi.Readers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Parses a row's readers. A missing or malformed value admits no one. */
public final class ReadersField {
  private static final JsonFactory JSON = new JsonFactory();
  private static final Pattern SEPARATOR = Pattern.compile("[,;|\r\n]");

  private ReadersField() {}

  public static Readers read(Row row, String field, RowFormat format) {
    String text = requireNonNullElse(row.text(field), "").strip();
    if (format == RowFormat.JSONL) {
      return row.kind(field) == Row.Kind.NESTED ? jsonArray(text) : Readers.NO_ONE;
    }
    return row.isRepeated(field)
        ? new Readers(
            row.texts(field).stream()
                .flatMap(cell -> requireNonNull(inCell(cell.strip()).principals()).stream())
                .toList())
        : inCell(text);
  }

  private static Readers inCell(String text) {
    if (text.startsWith("[") || text.startsWith("{")) {
      return jsonArray(text);
    }
    return new Readers(
        SEPARATOR.splitAsStream(text).map(String::strip).filter(it -> !it.isEmpty()).toList());
  }

  /** Reads a JSON array of strings. */
  public static Readers jsonArray(String text) {
    try (JsonParser parser = JSON.createParser(text)) {
      if (parser.nextToken() != JsonToken.START_ARRAY) {
        return Readers.NO_ONE;
      }
      List<String> principals = new ArrayList<>();
      while (parser.nextToken() == JsonToken.VALUE_STRING) {
        principals.add(parser.getText());
      }
      boolean whole = parser.currentToken() == JsonToken.END_ARRAY && parser.nextToken() == null;
      return whole ? new Readers(principals) : Readers.NO_ONE;
    } catch (IOException e) {
      return Readers.NO_ONE;
    }
  }
}
