package dev.staygone.sinks.llamaindex;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.staygone.spi.Problem;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Streams a file of the form {@code {section: {key: value}}}, which all of LlamaIndex's stores
 * have. Only one value is in memory at a time, and numbers keep their digits.
 */
final class JsonSections {
  /** Python writes NaN bare, and escapes whatever is not ASCII. */
  static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
              .disable(JsonWriteFeature.WRITE_NAN_AS_STRINGS)
              .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
              .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
              .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
              .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
              .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
              .build());

  private JsonSections() {}

  interface Visitor {
    /** The parser is at the value's first token. Read all of the value, or none of it. */
    void visit(String section, String key, JsonParser value) throws IOException;
  }

  /** Changes to one file. */
  static final class Edits {
    private final Map<String, Map<String, Optional<String>>> sections = new LinkedHashMap<>();

    void put(String section, String key, String json) {
      of(section).put(key, Optional.of(json));
    }

    void remove(String section, String key) {
      of(section).put(key, Optional.empty());
    }

    boolean isEmpty() {
      return sections.isEmpty();
    }

    private Map<String, Optional<String>> of(String section) {
      return sections.computeIfAbsent(section, name -> new LinkedHashMap<>());
    }
  }

  static void read(Path file, Visitor visitor) {
    try (Reader in = Files.newBufferedReader(file);
        JsonParser json = JSON.createParser(in)) {
      expect(json, json.nextToken() == JsonToken.START_OBJECT);
      while (json.nextToken() == JsonToken.FIELD_NAME) {
        String section = json.currentName();
        if (json.nextToken() != JsonToken.START_OBJECT) {
          json.skipChildren();
          continue;
        }
        while (json.nextToken() == JsonToken.FIELD_NAME) {
          String key = json.currentName();
          json.nextToken();
          visitor.visit(section, key, json);
          json.skipChildren();
        }
      }
      expect(json, json.nextToken() == null);
    } catch (IOException e) {
      throw StorageFiles.unreadable(file, e);
    }
  }

  static void rewrite(Reader in, Writer out, Edits edits) throws IOException {
    Map<String, Map<String, Optional<String>>> left = new LinkedHashMap<>(edits.sections);
    try (JsonParser from = JSON.createParser(in);
        JsonGenerator to = JSON.createGenerator(out)) {
      expect(from, from.nextToken() == JsonToken.START_OBJECT);
      to.writeStartObject();
      while (from.nextToken() == JsonToken.FIELD_NAME) {
        to.writeFieldName(from.currentName());
        Map<String, Optional<String>> changes = left.remove(from.currentName());
        from.nextToken();
        if (changes == null) {
          copy(from, to);
        } else {
          expect(from, from.currentToken() == JsonToken.START_OBJECT);
          rewriteSection(from, to, new LinkedHashMap<>(changes));
        }
      }
      for (Map.Entry<String, Map<String, Optional<String>>> section : left.entrySet()) {
        if (section.getValue().values().stream().anyMatch(Optional::isPresent)) {
          to.writeObjectFieldStart(section.getKey());
          finishSection(to, section.getValue());
        }
      }
      to.writeEndObject();
    }
  }

  private static void rewriteSection(
      JsonParser from, JsonGenerator to, Map<String, Optional<String>> changes) throws IOException {
    to.writeStartObject();
    while (from.nextToken() == JsonToken.FIELD_NAME) {
      String key = from.currentName();
      from.nextToken();
      if (changes.containsKey(key)) {
        from.skipChildren();
        write(to, key, changes.remove(key));
      } else {
        to.writeFieldName(key);
        copy(from, to);
      }
    }
    finishSection(to, changes);
  }

  private static void finishSection(JsonGenerator to, Map<String, Optional<String>> added)
      throws IOException {
    for (Map.Entry<String, Optional<String>> entry : added.entrySet()) {
      write(to, entry.getKey(), entry.getValue());
    }
    to.writeEndObject();
  }

  private static void write(JsonGenerator to, String key, Optional<String> json)
      throws IOException {
    if (json.isPresent()) {
      to.writeFieldName(key);
      to.writeRawValue(json.get());
    }
  }

  /** The value at the parser, as JSON. */
  static String text(JsonParser from) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator to = JSON.createGenerator(text)) {
      copy(from, to);
    }
    return text.toString();
  }

  static void copy(JsonParser from, JsonGenerator to) throws IOException {
    int depth = 0;
    do {
      JsonToken token = from.currentToken();
      if (token.isNumeric()) {
        to.writeNumber(from.getText());
      } else {
        to.copyCurrentEvent(from);
      }
      depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
    } while (depth > 0 && from.nextToken() != null);
  }

  static JsonNode tree(String json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      throw Problem.failed(
          "An entry of LlamaIndex's docstore is not JSON.",
          "Check that LlamaIndex can load the folder.");
    }
  }

  static String json(Object value) {
    try {
      return JSON.writeValueAsString(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void expect(JsonParser json, boolean condition) throws IOException {
    if (!condition) {
      throw new JsonParseException(json, "Not one of LlamaIndex's stores");
    }
  }
}
