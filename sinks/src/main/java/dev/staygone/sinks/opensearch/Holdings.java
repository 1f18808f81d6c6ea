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
final class Holdings implements Sink.FullInventory {
  private static final List<String> FIELDS =
      List.of(
          Rows.KEY,
          Rows.ID,
          Rows.REVISION,
          Rows.CHUNKS,
          Rows.POSITION,
          "title",
          "text",
          "public",
          "readers");

  private final Api api;

  Holdings(Api api) {
    this.api = api;
  }

  private record Revision(String key, String id, long number, int chunks) {}

  @Override
  public void scan(String source, Consumer<Stored> records, Consumer<Sink.Chunk> chunks) {
    api.refresh();
    AtomicBoolean strays = new AtomicBoolean();
    Scroll.pages(
        api,
        Map.of("term", Map.of(Rows.SOURCE, source)),
        FIELDS,
        hits -> {
          List<JsonNode> rows = new ArrayList<>();
          for (JsonNode hit : hits) {
            JsonNode row = hit.path("_source");
            Optional<Hash> key = Hash.parse(row.path(Rows.KEY).asText());
            strays.compareAndSet(false, key.isEmpty());
            if (key.isPresent()) {
              rows.add(row);
              Rows.chunkOf(key.get(), row).ifPresent(chunks);
            }
          }
          report(rows, records);
        });
    // Only now, so that such a document hides no other fault.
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
              row.path(Rows.KEY).asText(),
              row.path(Rows.ID).asText(),
              row.path(Rows.REVISION).asLong(),
              row.path(Rows.CHUNKS).asInt()));
    }
    // A record's rows may lie on any page, so the server counts them.
    Map<String, JsonNode> counts =
        ByKey.summarise(
            api,
            revisions.stream().filter(one -> one.chunks() > 1).map(Revision::key).toList(),
            Api.tree(Map.of("terms", Map.of("field", Rows.REVISION))));
    for (Revision revision : revisions) {
      Hash key = Hash.parse(revision.key()).orElseThrow();
      boolean whole = revision.chunks() <= 1 || count(counts, revision) == revision.chunks();
      records.accept(new Stored(key, revision.id(), revision.number(), whole));
    }
  }

  private static int count(Map<String, JsonNode> counts, Revision revision) {
    for (JsonNode count : counts.getOrDefault(revision.key(), Api.object()).path("buckets")) {
      if (count.path("key").asLong() == revision.number()) {
        return count.path("doc_count").asInt();
      }
    }
    return 0;
  }
}
