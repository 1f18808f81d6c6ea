package dev.staygone.sinks.metadata;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.staygone.spi.SearchFilter;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The forms in which stores keep a record's fields. In each, a field's name is data and never part
 * of a schema.
 */
public final class StoredFields {
  private StoredFields() {}

  /** Loaded on the first audit, since it is slow to start. */
  private static final class Shared {
    static final ObjectMapper JSON = new ObjectMapper();
  }

  /** One JSON object, or null for no fields. PostgreSQL's JSON cannot hold a NUL. */
  public static @Nullable String json(Map<String, String> fields) {
    StringJoiner json = new StringJoiner(",", "{", "}");
    fields.forEach((name, value) -> json.add(quote(name) + ":" + quote(value)));
    return fields.isEmpty() ? null : json.toString();
  }

  /** Each value as {@code name=value}, spelt as a search's filter matches it. */
  public static List<String> terms(Map<String, String> fields) {
    return SearchFilter.valuesOf(fields).entrySet().stream()
        .flatMap(field -> field.getValue().stream().map(value -> field.getKey() + "=" + value))
        .sorted()
        .toList();
  }

  /** Reads what {@link #json} wrote. */
  public static Map<String, String> read(@Nullable String json) {
    try {
      return json == null ? Map.of() : read(Shared.JSON.readTree(json));
    } catch (IOException malformed) {
      return Map.of("", String.valueOf(json));
    }
  }

  /** Anything but an object becomes a field without a name, so that an audit finds it wrong. */
  public static Map<String, String> read(JsonNode stored) {
    if (!stored.isObject() && !stored.isMissingNode()) {
      return Map.of("", stored.toString());
    }
    Map<String, String> fields = new HashMap<>();
    stored.properties().forEach(field -> fields.put(field.getKey(), field.getValue().asText()));
    return fields;
  }

  private static String quote(String text) {
    return '"'
        + new String(JsonStringEncoder.getInstance().quoteAsString(text.replace('\0', '\uFFFD')))
        + '"';
  }
}
