package dev.staygone.sinks.opensearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.staygone.sinks.metadata.StableMetadata;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.ForeignStore.Row;
import dev.staygone.spi.ForeignStore.SavedRow;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads, removes and restores single documents of someone else's index. */
record ForeignIndexRows(OpenSearchApi api, ForeignIndex index, IdFields id, DocumentField text)
    implements ForeignStore.Rows {
  private static final int PAGE = 500;

  /** A parsed vector takes tens of kilobytes. */
  private static final int PAGE_WITH_VECTORS = 100;

  @Override
  public void scan(Consumer<Row> rows) {
    Scroll.pages(
        api,
        Map.of("bool", Map.of("filter", index.filterQueries())),
        IndexMappings.of(api).allButVectors(),
        PAGE,
        page ->
            page.valueStream()
                .filter(index::admits)
                .forEach(
                    hit ->
                        rows.accept(
                            new Row(key(hit), id.valueIn(hit), text.valueIn(hit), metadata(hit)))));
  }

  /** An {@code _id} is unique only within one index and routing. */
  private static String key(JsonNode hit) {
    return OpenSearchApi.object()
        .arrayNode()
        .add(hit.path("_index").asText())
        .add(hit.path("_id").asText())
        .add(hit.path("_routing").textValue())
        .toString();
  }

  private String metadata(JsonNode hit) {
    ObjectNode fields = OpenSearchApi.object();
    for (Map.Entry<String, JsonNode> field : hit.path("_source").properties()) {
      JsonNode value = field.getValue();
      if (IndexDetection.METADATA.contains(field.getKey())) {
        fields.put(field.getKey(), StableMetadata.of(value));
      } else if (!field.getKey().equals(text.path())
          && !(field.getKey().equals("id") && value.equals(hit.path("_id")))) {
        fields.set(field.getKey(), value);
      }
    }
    return StableMetadata.of(
        fields
            .put("_index", hit.path("_index").asText())
            .put("_routing", hit.path("_routing").textValue()));
  }

  @Override
  public void remove(List<Row> rows, Consumer<List<SavedRow>> save) {
    if (rows.isEmpty()) {
      return;
    }
    IndexMappings mappings = IndexMappings.of(api);
    if (!mappings.keepsWholeDocuments()) {
      throw api.unfit(
          "leaves fields such as the vector out of _source, so a removed document could not be restored",
          "To remove whole records with no undo, give the sink text_field: \"\" in the config.");
    }
    api.refresh();
    unchanged(
        rows,
        true,
        hits -> {
          save.accept(hits.stream().map(ForeignIndexRows::saved).toList());
          BulkRequests bulk = new BulkRequests(api);
          // A deletion that fails leaves a survivor, which is found below.
          hits.forEach(hit -> bulk.add("delete", ForeignIndex.target(hit), null, () -> {}));
          bulk.flush();
        });
    api.refresh();
    unchanged(
        rows,
        mappings.allButVectors(),
        hits -> {
          throw index.keptDocuments();
        });
  }

  /** Offers, in pages that are not empty, those of the rows that still have their ID and text. */
  private void unchanged(List<Row> rows, Object source, Consumer<List<JsonNode>> pages) {
    Map<String, Row> byKey = new HashMap<>();
    rows.forEach(row -> byKey.put(row.key(), row));
    Scroll.pages(
        api,
        withIdsOf(byKey.keySet()),
        source,
        PAGE_WITH_VECTORS,
        page -> {
          List<JsonNode> hits =
              page.valueStream()
                  .filter(
                      hit -> {
                        Row row = byKey.get(key(hit));
                        return row != null
                            && index.admits(hit)
                            && Objects.equals(row.id(), id.valueIn(hit))
                            && Objects.equals(row.text(), text.valueIn(hit));
                      })
                  .toList();
          if (!hits.isEmpty()) {
            pages.accept(hits);
          }
        });
  }

  private static Object withIdsOf(Collection<String> keys) {
    return Map.of(
        "ids", Map.of("values", keys.stream().map(key -> parse(key).path(1).asText()).toList()));
  }

  private static SavedRow saved(JsonNode hit) {
    ObjectNode whole = ((ObjectNode) hit).objectNode();
    Stream.of("_index", "_id", "_routing", "_source")
        .filter(hit::has)
        .forEach(name -> whole.set(name, hit.get(name)));
    return new SavedRow(key(hit), whole.toString());
  }

  @Override
  public void restore(List<SavedRow> rows) {
    if (rows.isEmpty()) {
      return;
    }
    List<String> indexes = IndexMappings.of(api).indexes();
    Set<String> refused = new HashSet<>();
    BulkRequests bulk = new BulkRequests(api);
    for (SavedRow row : rows) {
      JsonNode hit = parse(row.data());
      // A write to an index that is gone would create it.
      if (!indexes.contains(hit.path("_index").asText())) {
        throw api.unfit(
            "is no longer the one that the documents were removed from",
            "Have your pipeline index those records again.");
      }
      // The document has been through the index's ingest pipeline already.
      ObjectNode target =
          OpenSearchApi.object()
              .put("_index", hit.path("_index").asText())
              .put("_id", hit.path("_id").asText())
              .put("pipeline", "_none");
      bulk.add(
          "create",
          hit.has("_routing") ? target.put("routing", hit.path("_routing").asText()) : target,
          hit.path("_source"),
          () -> refused.add(row.key()));
    }
    bulk.flush();
    api.refresh();
    if (!refused.isEmpty()) {
      // A document that is there again was refused too.
      Scroll.pages(
          api,
          withIdsOf(refused),
          List.of(),
          page -> page.forEach(hit -> refused.remove(key(hit))));
    }
    if (!refused.isEmpty()) {
      throw api.failed(
          "refused documents that were to be restored",
          "Check that the index takes writes, then try again.");
    }
  }

  private static JsonNode parse(String json) {
    return OpenSearchApi.parse(json.getBytes(UTF_8));
  }
}
