package dev.staygone.sinks.opensearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A field of someone else's documents: {@code _id}, or a dotted path into {@code _source}. */
record DocumentField(String path) {
  /** Whether a search would take this for exactly one field of {@code _source}. */
  static boolean isName(String name) {
    return !name.isBlank()
        && !name.contains("*")
        && !name.contains(",")
        && !name.endsWith(".keyword");
  }

  boolean isDocumentId() {
    return path.equals("_id");
  }

  /** The value as it was written, or null unless the hit has exactly one. */
  @Nullable String valueIn(JsonNode hit) {
    if (isDocumentId()) {
      return hit.path("_id").asText();
    }
    List<JsonNode> values = new ArrayList<>();
    collect(hit.path("_source"), path, values);
    return values.size() == 1 && values.get(0).isValueNode() && !values.get(0).isNull()
        ? values.get(0).asText()
        : null;
  }

  /**
   * A query that finds at least the documents with one of these values. It may find many more, so
   * each hit is still compared with {@link #valueIn}.
   */
  Object candidates(OpenSearchApi api, List<String> values) {
    if (isDocumentId()) {
      return Map.of("ids", Map.of("values", values));
    }
    String keyword = path + ".keyword";
    String names = URLEncoder.encode(path + "," + keyword, UTF_8);
    JsonNode types =
        api.accepted(api.send("GET", api.path("/_field_caps?fields=" + names), new byte[0]))
            .path("fields");
    if (is(types.path(path), "keyword")
        || (is(types.path(path), "long")
            && values.stream().allMatch(value -> value.matches("-?\\d{1,18}")))) {
      return anyOf(path, values);
    }
    if (is(types.path(path), "text") && is(types.path(keyword), "keyword")) {
      return anyOf(keyword, values);
    }
    // An analyser may drop or change any word, so no query on its terms is sure to find a value.
    return Map.of("match_all", Map.of());
  }

  private static boolean is(JsonNode types, String type) {
    return types.size() == 1 && types.path(type).path("searchable").asBoolean();
  }

  /** A value that is over ignore_above, or older than its mapping, was not indexed. */
  private static Object anyOf(String field, List<String> values) {
    Object indexed = Map.of("terms", Map.of(field, values));
    Object notIndexed =
        Map.of("bool", Map.of("must_not", Map.of("exists", Map.of("field", field))));
    return Map.of("bool", Map.of("should", List.of(indexed, notIndexed)));
  }

  /** OpenSearch reads {"a.b": 1} and {"a": {"b": 1}} alike, and looks through lists. */
  private static void collect(JsonNode node, String rest, List<JsonNode> values) {
    if (node.isArray()) {
      node.forEach(item -> collect(item, rest, values));
    } else if (rest.isEmpty()) {
      values.add(node);
    } else {
      for (Map.Entry<String, JsonNode> child : node.properties()) {
        if (rest.equals(child.getKey())) {
          collect(child.getValue(), "", values);
        } else if (rest.startsWith(child.getKey() + ".")) {
          collect(child.getValue(), rest.substring(child.getKey().length() + 1), values);
        }
      }
    }
  }
}
