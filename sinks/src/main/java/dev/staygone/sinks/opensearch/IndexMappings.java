package dev.staygone.sinks.opensearch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.sinks.metadata.ContentFieldNames;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The mappings of someone else's index, or of each index behind an alias.
 *
 * @param byIndex as {@code _mapping} answers
 */
record IndexMappings(JsonNode byIndex) {
  private static final Set<String> VECTORS = Set.of("knn_vector", "rank_features");
  private static final Set<String> NUMBERS = Set.of("float", "double", "half_float", "long");

  static IndexMappings of(OpenSearchApi api) {
    return new IndexMappings(api.accepted(api.send("GET", api.path("/_mapping"), new byte[0])));
  }

  List<String> indexes() {
    return byIndex.propertyStream().map(Map.Entry::getKey).toList();
  }

  /** Whether {@code _source} holds all that was written. */
  boolean keepsWholeDocuments() {
    return byIndex
        .valueStream()
        .map(index -> index.at("/mappings/_source"))
        .allMatch(
            source ->
                source.path("enabled").asBoolean(true)
                    && source.path("includes").isEmpty()
                    && source.path("excludes").isEmpty());
  }

  Set<String> vectorFields() {
    Set<String> paths = new TreeSet<>();
    byIndex.forEach(index -> collectVectors(index.path("mappings"), "", paths));
    return paths;
  }

  /** A value for a search's {@code _source}. */
  Object allButVectors() {
    return Map.of("excludes", vectorFields());
  }

  private static void collectVectors(JsonNode mapping, String prefix, Set<String> paths) {
    for (Map.Entry<String, JsonNode> field : mapping.path("properties").properties()) {
      String type = field.getValue().path("type").asText();
      if (VECTORS.contains(type)
          || (NUMBERS.contains(type) && ContentFieldNames.isVector(field.getKey()))) {
        paths.add(prefix + field.getKey());
      }
      collectVectors(field.getValue(), prefix + field.getKey() + ".", paths);
    }
  }
}
