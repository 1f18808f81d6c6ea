package dev.staygone.sinks.opensearch;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The fields whose values, joined by slashes, are a document's ID. There is usually one.
 *
 * @param noId what the writer stores for a document that has no ID, if that is not null
 */
record IdFields(List<DocumentField> parts, @Nullable String noId) {
  // Under the default of index.max_terms_count.
  private static final int MOST_TERMS = 60_000;

  @Nullable String valueIn(JsonNode hit) {
    List<@Nullable String> values = new ArrayList<>();
    parts.forEach(part -> values.add(part.valueIn(hit)));
    String id = String.join("/", values);
    return values.contains(null) || id.equals(noId) ? null : id;
  }

  /** As {@link DocumentField#candidates}. The last part begins after one of an ID's slashes. */
  Object candidates(OpenSearchApi api, List<String> ids) {
    DocumentField last = parts.get(parts.size() - 1);
    if (parts.size() == 1) {
      return last.candidates(api, ids);
    }
    List<String> endings = new ArrayList<>();
    for (String id : ids) {
      for (int slash = id.indexOf('/'); slash >= 0; slash = id.indexOf('/', slash + 1)) {
        endings.add(id.substring(slash + 1));
      }
      if (endings.size() > MOST_TERMS) {
        return Map.of("match_all", Map.of());
      }
    }
    return last.candidates(api, endings);
  }
}
