package dev.staygone.sinks.opensearch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.spi.Problem;
import java.util.Collection;
import java.util.Map;
import java.util.function.Consumer;

/** Reads every hit of a query from one snapshot, a page at a time. */
final class Scroll {
  private static final int PAGE = 2000;
  private static final String KEEP = "10m";

  private Scroll() {}

  /**
   * Offers each page of hits.
   *
   * @param fields the parts of {@code _source} to fetch
   */
  static void pages(
      OpenSearchApi api, Object query, Collection<String> fields, Consumer<JsonNode> pages) {
    pages(api, query, fields.isEmpty() ? false : fields, PAGE, pages);
  }

  /** The same, with any value for the search's {@code _source}, and pages of this many hits. */
  static void pages(
      OpenSearchApi api, Object query, Object source, int size, Consumer<JsonNode> pages) {
    JsonNode answer =
        api.post(
            "/_search?allow_partial_search_results=false&scroll=" + KEEP,
            Map.of(
                "query",
                query,
                "_source",
                source,
                "seq_no_primary_term",
                true,
                "sort",
                "_doc",
                "size",
                size));
    String id = answer.path("_scroll_id").asText();
    try {
      long left = api.complete(answer).at("/hits/total/value").asLong(-1);
      while (true) {
        JsonNode hits = api.complete(answer).at("/hits/hits");
        left -= hits.size();
        if (left < 0 || (left > 0 && hits.isEmpty())) {
          throw api.incomplete();
        }
        pages.accept(hits);
        if (left == 0) {
          return;
        }
        byte[] next = OpenSearchApi.bytes(Map.of("scroll", KEEP, "scroll_id", id));
        answer = api.accepted(api.send("POST", "/_search/scroll", next));
        id = answer.path("_scroll_id").asText(id);
      }
    } finally {
      release(api, id);
    }
  }

  private static void release(OpenSearchApi api, String id) {
    try {
      api.send("DELETE", "/_search/scroll", OpenSearchApi.bytes(Map.of("scroll_id", id)));
    } catch (Problem ignored) {
      // The snapshot expires by itself.
    }
  }
}
