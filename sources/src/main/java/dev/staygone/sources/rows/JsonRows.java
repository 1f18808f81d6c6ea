package dev.staygone.sources.rows;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.staygone.spi.Problem;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

final class JsonRows implements Rows {
  static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          // The table of names would otherwise grow with the file.
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(MAX_ROW_CHARS)
                  .maxNameLength(MAX_ROW_CHARS)
                  .maxNumberLength(MAX_ROW_CHARS)
                  .build())
          .build();

  private final TextFile file;
  private final List<String> required;
  private final JsonParser parser;
  private final @Nullable JsonWrapper wrapper;
  private FieldNames fieldNames = new FieldNames(List.of());
  private boolean inArray;

  /** Where the row being read began, or 0 between rows. */
  private long line;

  private long startOffset;

  JsonRows(TextFile file, List<String> required) {
    this(file, required, null);
  }

  JsonRows(TextFile file, List<String> required, @Nullable JsonWrapper wrapper) {
    this.wrapper = wrapper;
    this.file = file;
    this.required = required;
    try {
      parser = JSON.createParser(file.reader());
    } catch (IOException e) {
      throw file.failure(e);
    }
  }

  @Override
  public @Nullable Row next() {
    line = 0;
    try {
      JsonToken token = wrapper == null ? nextRow() : wrapper.nextRow(parser);
      if (token == null) {
        return null;
      }
      line = parser.currentTokenLocation().getLineNr();
      startOffset = parser.currentLocation().getCharOffset();
      if (token != JsonToken.START_OBJECT) {
        throw file.problem(line, "the row is not a JSON object", "Write one {...} on each line.");
      }
      return row();
    } catch (JsonProcessingException e) {
      throw explain(e);
    } catch (IOException e) {
      throw file.failure(e);
    }
  }

  private @Nullable JsonToken nextRow() throws IOException {
    JsonToken token = parser.nextToken();
    while (token == (inArray ? JsonToken.END_ARRAY : JsonToken.START_ARRAY)) {
      inArray = !inArray;
      token = parser.nextToken();
    }
    return token;
  }

  /** Reads the objects in the one array of {@code {"member": [...]}}, numbering them from 1. */
  Rows within(String member, int maxRows) {
    return within(member, maxRows, false);
  }

  /** The same, but {@code others} allows further members after that one. */
  Rows within(String member, int maxRows, boolean others) {
    return new Rows() {
      @Override
      public @Nullable Row next() {
        try {
          if (line == 0
              && !(parser.nextToken() == JsonToken.START_OBJECT
                  && member.equals(parser.nextFieldName())
                  && parser.nextToken() == JsonToken.START_ARRAY)) {
            throw wrongShape();
          }
          line++;
          JsonToken token = parser.nextToken();
          if (token == JsonToken.END_ARRAY) {
            for (token = parser.nextToken();
                others && token == JsonToken.FIELD_NAME;
                token = parser.nextToken()) {
              parser.nextToken();
              parser.skipChildren();
            }
            if (token != JsonToken.END_OBJECT || parser.nextToken() != null) {
              throw wrongShape();
            }
            return null;
          }
          if (line > maxRows) {
            throw file.problem(
                "has more than " + maxRows + " " + member, "Send them in several requests.");
          }
          if (token != JsonToken.START_OBJECT) {
            throw file.problem(line, "the row is not a JSON object", "Write each as {...}.");
          }
          startOffset = parser.currentLocation().getCharOffset();
          return row();
        } catch (JsonProcessingException e) {
          throw line == 0 ? wrongShape() : explain(e);
        } catch (IOException e) {
          throw file.failure(e);
        }
      }

      private Problem wrongShape() {
        return file.problem(
            "must be a JSON object with the one key '" + member + "', which holds an array",
            "Send {\"" + member + "\": [{...}]}.");
      }

      @Override
      public RowFormat format() {
        return RowFormat.JSONL;
      }

      @Override
      public void close() {
        file.close();
      }
    };
  }

  @Override
  public RowFormat format() {
    return RowFormat.JSONL;
  }

  @Override
  public void close() {
    file.close();
  }

  private Row row() throws IOException {
    List<String> names = new ArrayList<>();
    List<@Nullable String> values = new ArrayList<>();
    List<Row.Kind> kinds = new ArrayList<>();
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      names.add(parser.currentName());
      JsonToken token = parser.nextToken();
      kinds.add(kindOf(token));
      values.add(
          token.isStructStart()
              ? nested()
              : token == JsonToken.VALUE_NULL ? null : parser.getText());
      checkSize();
    }
    if (!names.equals(fieldNames.names())) {
      fieldNames = new FieldNames(names);
    }
    Row row =
        new Row(
            file, line, fieldNames, values.toArray(new String[0]), kinds.toArray(new Row.Kind[0]));
    for (String name : required) {
      if (row.kind(name) == Row.Kind.ABSENT) {
        throw row.problem("the row has no field '" + name + "'", "Add it, or remove the row.");
      }
    }
    row.unwrapIfLike(required.get(0));
    return row;
  }

  private static Row.Kind kindOf(JsonToken token) {
    return switch (token) {
      case VALUE_NULL -> Row.Kind.NULL;
      case VALUE_STRING -> Row.Kind.TEXT;
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> Row.Kind.NUMBER;
      case VALUE_TRUE, VALUE_FALSE -> Row.Kind.BOOLEAN;
      default -> Row.Kind.NESTED;
    };
  }

  private String nested() throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator copy = JSON.createGenerator(text)) {
      int depth = 0;
      for (JsonToken token = parser.currentToken(); ; token = parser.nextToken()) {
        if (token.isNumeric()) {
          // A copy through a double would round it.
          copy.writeNumber(parser.getText());
        } else {
          copy.copyCurrentEvent(parser);
        }
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        if (depth == 0) {
          break;
        }
        if (depth >= MAX_DEPTH) {
          throw file.problem(
              line,
              "the row is nested more than " + MAX_DEPTH + " deep",
              "Flatten it, or export fewer fields.");
        }
        checkSize();
      }
    }
    return text.toString();
  }

  /** Nested objects count too, since the parser remembers each one's keys. */
  private void checkSize() {
    if (parser.currentLocation().getCharOffset() - startOffset > MAX_ROW_CHARS) {
      throw file.tooLong(line);
    }
    if (parser.getParsingContext().inObject()
        && parser.getParsingContext().getEntryCount() > MAX_FIELDS) {
      throw file.tooWide(line);
    }
  }

  /** The parser's own message may quote the row, so it is read and never passed on. */
  private Problem explain(JsonProcessingException error) {
    long at = line != 0 ? line : parser.currentLocation().getLineNr();
    if (error instanceof StreamConstraintsException) {
      return file.tooLong(at);
    }
    String message = String.valueOf(error.getOriginalMessage());
    if (message.startsWith("Duplicate field")) {
      return file.problem(at, "an object has the same key twice", "Keep one of them.");
    }
    if (message.startsWith("Unexpected end-of-input")) {
      return file.problem(
          at,
          "the JSON is never closed, so the file may be cut off",
          "Check that the file is whole.");
    }
    if (message.startsWith("Non-standard token")) {
      return file.problem(
          at,
          "the row holds NaN or Infinity, which JSON does not have",
          "Export such values as null.");
    }
    return file.problem(
        at,
        "the row is not valid JSON",
        "Write one whole {...} on each line, with double quotes and no comments or trailing commas.");
  }
}
