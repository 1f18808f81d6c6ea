package dev.staygone.sinks.opensearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends writes in requests of a few megabytes, and reads the result of each. */
final class BulkRequests {
  private static final int BYTES = 5 << 20;

  private final OpenSearchApi api;
  private final ByteArrayOutputStream lines = new ByteArrayOutputStream();
  private final List<Runnable> onFailure = new ArrayList<>();

  BulkRequests(OpenSearchApi api) {
    this.api = api;
  }

  /** Names a document as it was read, so that a write fails if it has changed since. */
  static ObjectNode unchanged(JsonNode read) {
    return OpenSearchApi.object()
        .put("_id", read.path("_id").asText())
        .put("if_seq_no", read.path("_seq_no").asLong())
        .put("if_primary_term", read.path("_primary_term").asLong());
  }

  void add(String action, JsonNode target, @Nullable JsonNode document, Runnable failed) {
    line(OpenSearchApi.object().set(action, target));
    if (document != null) {
      line(document);
    }
    onFailure.add(failed);
    if (lines.size() >= BYTES) {
      flush();
    }
  }

  void flush() {
    if (onFailure.isEmpty()) {
      return;
    }
    String path = api.path("/_bulk?filter_path=error.type,items.*.status");
    JsonNode items = api.accepted(api.send("POST", path, lines.toByteArray())).path("items");
    if (items.size() != onFailure.size()) {
      throw api.incomplete();
    }
    for (int i = 0; i < items.size(); i++) {
      if (items.path(i).findPath("status").asInt() / 100 != 2) {
        onFailure.get(i).run();
      }
    }
    lines.reset();
    onFailure.clear();
  }

  private void line(JsonNode json) {
    lines.writeBytes(OpenSearchApi.bytes(json));
    lines.write('\n');
  }
}
