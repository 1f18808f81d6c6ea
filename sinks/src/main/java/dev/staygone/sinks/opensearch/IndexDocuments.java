package dev.staygone.sinks.opensearch;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.staygone.sinks.metadata.StoredFields;
import dev.staygone.spi.ChunkPlace;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Readers;
import dev.staygone.spi.Sink;
import dev.staygone.spi.VectorSpace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The documents of our own index. A record has numbered slots, each one document. A slot holds a
 * chunk, or nothing but the key and the fence. Slot 0, the head, also says how many there are.
 */
final class IndexDocuments {
  static final String KEY = "key";
  static final String FENCE = "fence";
  static final String SLOTS = "slots";
  static final String SOURCE = "source";
  static final String ID = "id";
  static final String REVISION = "revision";
  static final String POSITION = "position";
  static final String CHUNKS = "chunks";
  static final String VECTOR = "vector";
  static final String FIELDS = "fields";
  static final String FIELD_TERMS = "field_terms";

  private IndexDocuments() {}

  static String id(Hash key, int slot) {
    return key + "-" + slot;
  }

  /** The mappings that an index of 0.1.0 lacks. The object of fields is stored, and not parsed. */
  static ObjectNode citationFields() {
    ObjectNode fields = OpenSearchApi.object();
    fields.putObject(FIELDS).put("type", "object").put("enabled", false);
    fields.putObject(FIELD_TERMS).put("type", "keyword");
    fields.putObject("headings").put("type", "text");
    fields.putObject("page").put("type", "long");
    return fields;
  }

  static ObjectNode fields(@Nullable VectorSpace space) {
    ObjectNode fields = citationFields();
    for (String name : List.of(KEY, SOURCE, ID, "readers", "model")) {
      fields.putObject(name).put("type", "keyword");
    }
    for (String name : List.of(REVISION, POSITION)) {
      fields.putObject(name).put("type", "long");
    }
    fields.putObject("public").put("type", "boolean");
    fields.putObject("title").put("type", "text");
    fields.putObject("text").put("type", "text");
    if (space != null) {
      fields
          .putObject(VECTOR)
          .put("type", "knn_vector")
          .put("dimension", space.dimensions())
          .putObject("method")
          .put("name", "hnsw")
          .put("engine", "lucene")
          .put("space_type", "cosinesimil");
    }
    return fields;
  }

  /** Is empty for the head of a record that has no chunks. */
  static Optional<Sink.Chunk> chunkOf(Hash key, JsonNode row) {
    if (!row.has("text")) {
      return Optional.empty();
    }
    if (!row.path("public").isBoolean()
        || !row.path("readers").isArray()
        || !row.path("text").isTextual()) {
      return Optional.of(Sink.Chunk.malformed(key));
    }
    List<String> readers = new ArrayList<>();
    row.path("readers").forEach(reader -> readers.add(reader.asText()));
    return Optional.of(
        new Sink.Chunk(
            key,
            row.path(POSITION).asInt(),
            row.path("text").asText(),
            row.path("title").asText(),
            row.path("public").asBoolean() ? Readers.EVERYONE : new Readers(readers),
            StoredFields.read(row.path(FIELDS))));
  }

  /** A record with no chunks still fills its head, so that an audit finds it. */
  static int filled(Sink.Change change) {
    return change instanceof Sink.Put put ? Math.max(1, put.revision().chunks().size()) : 0;
  }

  static ObjectNode row(Sink.Change change, int slot, @Nullable VectorSpace space) {
    ObjectNode row =
        OpenSearchApi.object().put(KEY, change.key().toString()).put(FENCE, change.fence());
    if (!(change instanceof Sink.Put put) || slot >= filled(change)) {
      return row;
    }
    Sink.Revision revision = put.revision();
    List<String> readers = revision.readers().principals();
    row.put(SOURCE, revision.source())
        .put(ID, revision.id())
        .put(REVISION, revision.number())
        .put(POSITION, slot)
        .put(CHUNKS, revision.chunks().size())
        .put("title", revision.title())
        .put("public", readers == null)
        .putPOJO("readers", requireNonNullElse(readers, List.of()));
    Map<String, String> fields = revision.shortFields();
    if (!fields.isEmpty()) {
      row.putPOJO(FIELDS, fields).putPOJO(FIELD_TERMS, StoredFields.terms(fields));
    }
    if (slot < revision.chunks().size()) {
      ChunkPlace place = revision.placeOf(slot);
      if (!place.headings().isEmpty()) {
        row.putPOJO("headings", place.headings());
      }
      if (place.page() > 0) {
        row.put("page", place.page());
      }
      row.put("text", revision.chunks().get(slot));
      if (space != null) {
        row.put("model", space.model()).putPOJO(VECTOR, revision.vectors().get(slot));
      }
    }
    return row;
  }
}
