package dev.staygone.sinks.opensearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Sink;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Someone else's index. Its mapping may fold case or split words, so a query only narrows the
 * search. IDs and the filter are compared here, with each document's own values.
 */
final class ForeignIndex implements ForeignStore {
  private final OpenSearchApi api;
  private final IdFields id;
  private final Map<DocumentField, String> filter;
  private final @Nullable DocumentField text;
  private final boolean rewrites;

  ForeignIndex(
      OpenSearchApi api,
      IdFields id,
      Map<DocumentField, String> filter,
      @Nullable DocumentField text,
      boolean rewrites) {
    this.text = text;
    this.rewrites = rewrites;
    this.api = api;
    this.id = id;
    this.filter = filter;
  }

  @Override
  public void scan(Consumer<@Nullable String> ids) {
    admitted(filterQueries(), hit -> ids.accept(id.valueIn(hit)));
  }

  @Override
  public void remove(List<String> ids) {
    if (ids.isEmpty()) {
      return;
    }
    Set<String> doomed = new HashSet<>(ids);
    List<Object> queries = filterQueries();
    queries.add(id.candidates(api, ids));
    api.refresh();
    BulkRequests bulk = new BulkRequests(api);
    admitted(
        queries,
        hit -> {
          if (doomed.contains(id.valueIn(hit))) {
            // A deletion that fails leaves a survivor, which is found below.
            bulk.add("delete", target(hit), null, () -> {});
          }
        });
    bulk.flush();
    api.refresh();
    admitted(
        queries,
        hit -> {
          if (doomed.contains(id.valueIn(hit))) {
            throw keptDocuments();
          }
        });
  }

  Problem keptDocuments() {
    return api.failed(
        "still holds documents that were to be removed",
        "Check that the index takes deletions and that nothing writes them again.");
  }

  @Override
  public Optional<Rows> rows() {
    return Optional.ofNullable(text).map(field -> new ForeignIndexRows(api, this, id, field));
  }

  @Override
  public ErasableCopy.ReadBack compact() {
    return rewrites
        ? Expunge.run(api).after("A fix removed their documents.")
        : ForeignStore.notRewritten("A fix does that where the sink has rewrite: true.");
  }

  @Override
  public Optional<Sink.Location> location() {
    return Optional.of(Sink.Location.of(api.address()));
  }

  List<Object> filterQueries() {
    List<Object> queries = new ArrayList<>();
    filter.forEach((field, value) -> queries.add(field.candidates(api, List.of(value))));
    return queries;
  }

  private void admitted(List<Object> queries, Consumer<JsonNode> hits) {
    List<String> fields =
        Stream.concat(id.parts().stream(), filter.keySet().stream())
            .filter(field -> !field.isDocumentId())
            .map(DocumentField::path)
            .toList();
    Scroll.pages(
        api,
        Map.of("bool", Map.of("filter", queries)),
        fields,
        page -> page.valueStream().filter(this::admits).forEach(hits));
  }

  boolean admits(JsonNode hit) {
    return filter.entrySet().stream()
        .allMatch(condition -> condition.getValue().equals(condition.getKey().valueIn(hit)));
  }

  static JsonNode target(JsonNode hit) {
    ObjectNode target = BulkRequests.unchanged(hit).put("_index", hit.path("_index").asText());
    return hit.has("_routing") ? target.put("routing", hit.path("_routing").asText()) : target;
  }
}
