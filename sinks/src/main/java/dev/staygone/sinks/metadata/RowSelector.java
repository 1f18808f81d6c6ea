package dev.staygone.sinks.metadata;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.spi.ForeignStoreType;
import dev.staygone.spi.Option;
import dev.staygone.spi.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of a store belong to a source, and where their record's ID is, for stores whose rows
 * have flat metadata.
 *
 * @param idParts the fields whose values, joined by slashes, are the ID
 */
public record RowSelector(List<String> idParts, Map<String, String> filter) {
  public static final Option<Settings> FILTER =
      Option.map(
          "filter",
          "Metadata keys, and the values that they must all equal. Other rows are never reported or removed.");

  public static RowSelector of(Settings settings, Option<String> idField) {
    List<String> parts = List.of(settings.get(idField).split("/", -1));
    if (parts.stream().anyMatch(String::isBlank)) {
      throw settings.wrong(
          idField.name(),
          "must name a metadata key",
          "Write it as in " + idField.name() + ": source");
    }
    Settings section = settings.get(FILTER);
    Map<String, String> filter = new LinkedHashMap<>();
    for (String key : section.keys()) {
      // Leaving out a condition that has no value would widen what --fix may remove.
      filter.put(key, section.text(key).orElseThrow(() -> section.missing(key, "wiki")));
    }
    return new RowSelector(parts, filter);
  }

  /** Whether the value can be an ID. A fraction cannot, since 7.0 and 7 would be confused. */
  public static boolean isId(JsonNode value) {
    return value.isTextual() || value.isIntegralNumber();
  }

  /** The keys of this metadata whose values can be IDs. */
  public static List<String> idKeysIn(JsonNode metadata) {
    return metadata
        .propertyStream()
        .filter(field -> isId(field.getValue()))
        .map(Map.Entry::getKey)
        .toList();
  }

  /**
   * The ways to read a store whose rows have these keys, the likeliest first.
   *
   * @param fallback the field that every row has
   * @param store the store's other settings
   */
  public static List<ForeignStoreType.IdField> idFields(
      Set<String> keys, String fallback, Map<String, Object> store) {
    Stream<String> usual = IdFieldNames.among(keys).stream().map(parts -> String.join("/", parts));
    return Stream.concat(usual, Stream.of(fallback))
        .distinct()
        .map(
            field -> {
              Map<String, Object> settings = new LinkedHashMap<>(store);
              settings.put("id_field", field);
              return new ForeignStoreType.IdField(field, settings);
            })
        .toList();
  }

  public boolean admits(Function<String, JsonNode> fields) {
    return filter.entrySet().stream()
        .allMatch(
            condition -> {
              JsonNode value = fields.apply(condition.getKey());
              return value.isValueNode()
                  && !value.isNull()
                  && value.asText().equals(condition.getValue());
            });
  }

  public @Nullable String idIn(Function<String, JsonNode> fields) {
    StringJoiner id = new StringJoiner("/");
    for (String part : idParts) {
      JsonNode value = fields.apply(part);
      if (!isId(value)) {
        return null;
      }
      id.add(value.asText());
    }
    return id.toString();
  }
}
