package dev.staygone.sinks.opensearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** Runs one aggregation over the rows of each of some records. */
final class KeyAggregation {
  private KeyAggregation() {}

  /** Returns the aggregation's result for each key that has any row. */
  static Map<String, JsonNode> summarise(
      OpenSearchApi api, Collection<String> keys, JsonNode aggregation) {
    Map<String, JsonNode> summaries = new HashMap<>();
    if (keys.isEmpty()) {
      return summaries;
    }
    ObjectNode search = OpenSearchApi.object().put("size", 0);
    search.putObject("query").putObject("terms").putPOJO(IndexDocuments.KEY, keys);
    ObjectNode byKey = search.putObject("aggs").putObject("keys");
    // The default would number all the keys in the index again after each refresh.
    byKey
        .putObject("terms")
        .put("field", IndexDocuments.KEY)
        .put("size", keys.size())
        .put("execution_hint", "map");
    byKey.putObject("aggs").set("summary", aggregation);
    for (JsonNode key :
        api.search("&request_cache=false", search).at("/aggregations/keys/buckets")) {
      summaries.put(key.path("key").asText(), key.path("summary"));
    }
    return summaries;
  }
}
