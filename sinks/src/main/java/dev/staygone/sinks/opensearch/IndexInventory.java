package dev.staygone.sinks.opensearch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import dev.staygone.spi.Sink.Stored;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Reads our index back for an audit. It goes by the rows, whatever their heads say. */
final class IndexInventory implements Sink.FullInventory {
  private static final List<String> FIELDS =
      List.of(
          IndexDocuments.KEY,
          IndexDocuments.ID,
          IndexDocuments.REVISION,
          IndexDocuments.CHUNKS,
          IndexDocuments.POSITION,
          IndexDocuments.FIELDS,
          "title",
          "text",
          "public",
          "readers");

  private final OpenSearchApi api;

  IndexInventory(OpenSearchApi api) {
    this.api = api;
  }

  private record Revision(String key, String id, long number, int chunks) {}

  @Override
  public void scan(String source, Consumer<Stored> records, Consumer<Sink.Chunk> chunks) {
    api.refresh();
    AtomicBoolean strays = new AtomicBoolean();
    Scroll.pages(
        api,
        Map.of("term", Map.of(IndexDocuments.SOURCE, source)),
        FIELDS,
        hits -> {
          List<JsonNode> rows = new ArrayList<>();
          for (JsonNode hit : hits) {
            JsonNode row = hit.path("_source");
            Optional<Hash> key = Hash.parse(row.path(IndexDocuments.KEY).asText());
            strays.compareAndSet(false, key.isEmpty());
            if (key.isPresent()) {
              rows.add(row);
              IndexDocuments.chunkOf(key.get(), row).ifPresent(chunks);
            }
          }
          report(rows, records);
        });
    // Thrown after the scan, so that a stray document does not hide the other faults.
    if (strays.get()) {
      throw api.failed(
          "holds a document that Staygone did not write",
          "Remove it, or delete the index and run: staygone sync");
    }
  }

  private void report(List<JsonNode> rows, Consumer<Stored> records) {
    Set<Revision> revisions = new LinkedHashSet<>();
    for (JsonNode row : rows) {
      revisions.add(
          new Revision(
              row.path(IndexDocuments.KEY).asText(),
              row.path(IndexDocuments.ID).asText(),
              row.path(IndexDocuments.REVISION).asLong(),
              row.path(IndexDocuments.CHUNKS).asInt()));
    }
    // A record's rows may lie on any page, so the server counts them.
    Map<String, JsonNode> counts =
        KeyAggregation.summarise(
            api,
            revisions.stream().filter(one -> one.chunks() > 1).map(Revision::key).toList(),
            OpenSearchApi.tree(Map.of("terms", Map.of("field", IndexDocuments.REVISION))));
    for (Revision revision : revisions) {
      Hash key = Hash.parse(revision.key()).orElseThrow();
      boolean whole = revision.chunks() <= 1 || count(counts, revision) == revision.chunks();
      records.accept(new Stored(key, revision.id(), revision.number(), whole));
    }
  }

  private static int count(Map<String, JsonNode> counts, Revision revision) {
    for (JsonNode count :
        counts.getOrDefault(revision.key(), OpenSearchApi.object()).path("buckets")) {
      if (count.path("key").asLong() == revision.number()) {
        return count.path("doc_count").asInt();
      }
    }
    return 0;
  }
}
