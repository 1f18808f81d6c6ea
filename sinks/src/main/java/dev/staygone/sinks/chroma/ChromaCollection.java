package dev.staygone.sinks.chroma;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * One collection on a server.
 *
 * @param id its UUID, which changes if it is deleted and created again
 * @param metadata the collection's own, when it was looked up
 */
record ChromaCollection(ChromaApi api, CollectionName name, String id, JsonNode metadata) {
  /** Rows or values in one request, which may carry a vector for each. */
  static final int BATCH = 250;

  static final List<String> METADATA = List.of("metadatas");
  static final List<String> METADATA_AND_TEXT = List.of("metadatas", "documents");

  private static final int PAGE = 2000;
  private static final int OVERLAP = 50;

  /**
   * Gives every row once, or throws. Chroma pages only by offset, in the order of insertion, so a
   * deletion behind the reader would make it skip a row. Each page therefore begins with the end of
   * the one before, which must not have moved.
   */
  void scan(List<String> include, Consumer<List<ChromaRow>> pages) {
    List<String> tail = List.of();
    long given = 0;
    while (true) {
      List<ChromaRow> page = page(given - tail.size(), PAGE, include);
      List<String> ids = page.stream().map(ChromaRow::id).toList();
      if (ids.size() < tail.size() || !ids.subList(0, tail.size()).equals(tail)) {
        throw api.failed(
            "lost rows of '%s' while they were read, so others may have been skipped"
                .formatted(name),
            "Run the command again, at a time when nothing deletes from the collection.");
      }
      if (ids.size() == tail.size()) {
        return;
      }
      pages.accept(page.subList(tail.size(), page.size()));
      given += page.size() - tail.size();
      // Half of a page at most, in case the server gives smaller pages than we ask for.
      tail = ids.subList(ids.size() - Math.min(OVERLAP, (ids.size() + 1) / 2), ids.size());
    }
  }

  List<ChromaRow> page(long offset, int limit, List<String> include) {
    return rows(get(Map.of("offset", offset, "limit", limit, "include", include)));
  }

  /** Gives the metadata of the rows whose field has one of these values, which are of one type. */
  void having(String field, List<?> values, Consumer<ChromaRow> found) {
    for (List<?> some : batches(values)) {
      rows(get(Map.of("where", Map.of(field, Map.of("$in", some)), "include", METADATA)))
          .forEach(found);
    }
  }

  List<ChromaRow> withIds(List<String> ids, List<String> include) {
    List<ChromaRow> found = new ArrayList<>();
    batches(ids).forEach(some -> found.addAll(rows(get(Map.of("ids", some, "include", include)))));
    return found;
  }

  /** Takes at most a {@link #BATCH}. */
  List<WholeRow> whole(List<String> ids) {
    JsonNode answer =
        get(Map.of("ids", ids, "include", List.of("metadatas", "documents", "embeddings", "uris")));
    List<WholeRow> whole = new ArrayList<>();
    for (ChromaRow row : rows(answer)) {
      JsonNode embedding = answer.path("embeddings").path(whole.size());
      if (embedding.isEmpty()) {
        throw api.notChroma();
      }
      whole.add(new WholeRow(row, embedding, answer.path("uris").path(whole.size()).textValue()));
    }
    return whole;
  }

  /** Chroma leaves a row alone if it already has that ID. */
  void add(List<WholeRow> rows) {
    for (List<WholeRow> some : batches(rows)) {
      ObjectNode body = JsonNodeFactory.instance.objectNode();
      for (WholeRow whole : some) {
        JsonNode fields = whole.row().metadata();
        body.withArrayProperty("ids").add(whole.row().id());
        body.withArrayProperty("documents").add(whole.row().document());
        body.withArrayProperty("metadatas").add(fields.isEmpty() ? body.nullNode() : fields);
        body.withArrayProperty("embeddings").add(whole.embedding());
        body.withArrayProperty("uris").add(whole.uri());
      }
      api.call("POST", path("/add"), body);
    }
  }

  void delete(List<String> ids) {
    batches(ids).forEach(some -> api.call("POST", path("/delete"), Map.of("ids", some)));
  }

  long count() {
    JsonNode count = api.call("GET", path("/count"), null);
    if (!count.isIntegralNumber()) {
      throw api.notChroma();
    }
    return count.asLong();
  }

  void replaceMetadata(JsonNode replacement) {
    api.call("PUT", path(""), Map.of("new_metadata", replacement));
  }

  /** Gives no batch for an empty list, since a request without IDs can mean every row. */
  static <T> List<List<T>> batches(List<T> all) {
    List<List<T>> batches = new ArrayList<>();
    for (int from = 0; from < all.size(); from += BATCH) {
      batches.add(all.subList(from, Math.min(all.size(), from + BATCH)));
    }
    return batches;
  }

  private JsonNode get(Map<String, ?> query) {
    JsonNode answer = api.call("POST", path("/get"), query);
    JsonNode ids = answer.path("ids");
    if (!ids.isArray()) {
      throw api.notChroma();
    }
    for (Object part : (List<?>) requireNonNull(query.get("include"))) {
      if (answer.path(part.toString()).size() != ids.size()) {
        throw api.notChroma();
      }
    }
    return answer;
  }

  private static List<ChromaRow> rows(JsonNode answer) {
    List<ChromaRow> rows = new ArrayList<>();
    for (JsonNode rowId : answer.path("ids")) {
      JsonNode fields = answer.path("metadatas").path(rows.size());
      rows.add(
          new ChromaRow(
              rowId.asText(),
              answer.path("documents").path(rows.size()).textValue(),
              fields.isObject() ? fields : JsonNodeFactory.instance.objectNode()));
    }
    return rows;
  }

  private String path(String rest) {
    return ChromaApi.collections(name) + "/" + id + rest;
  }
}
