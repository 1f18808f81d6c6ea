package dev.staygone.sinks.opensearch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ObjLongConsumer;

/** Keeps the latest batch's number in a document of its own, which has no indexed field. */
record IndexMarks(OpenSearchApi api, Sink sink) implements Sink.BatchMarks {
  private static final String ID = "staygone-batch";
  private static final String BATCH = "batch";

  @Override
  public long latest() {
    return read().path("_source").path(BATCH).asLong();
  }

  private JsonNode read() {
    JsonNode mark = api.post("/_mget", Map.of("ids", List.of(ID))).path("docs").path(0);
    if (!mark.has("found")) {
      throw api.failed(
          "could not read its index (" + OpenSearchApi.errorType(mark) + ")",
          "Check the cluster's health, then run: staygone sync");
    }
    return mark;
  }

  /** The number goes last, since a write to an index that is missing would create a wrong one. */
  @Override
  public Set<Hash> apply(List<Sink.Change> changes, long batch) {
    Set<Hash> failed = sink.apply(changes);
    BulkRequests bulk = new BulkRequests(api);
    bulk.add(
        "index",
        OpenSearchApi.object()
            .put("_id", ID)
            .put("version", batch)
            .put("version_type", "external_gte"),
        OpenSearchApi.object().put(BATCH, batch),
        () -> {
          if (latest() < batch) {
            throw api.incomplete();
          }
        });
    bulk.flush();
    return failed;
  }

  @Override
  public void fences(ObjLongConsumer<Hash> fences) {
    api.refresh();
    Scroll.pages(
        api,
        Map.of("exists", Map.of("field", IndexDocuments.KEY)),
        List.of(IndexDocuments.KEY, IndexDocuments.FENCE),
        hits -> {
          for (JsonNode hit : hits) {
            JsonNode row = hit.path("_source");
            Hash.parse(row.path(IndexDocuments.KEY).asText())
                .ifPresent(key -> fences.accept(key, row.path(IndexDocuments.FENCE).asLong()));
          }
        });
  }
}
