package dev.staygone.sinks.chroma;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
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

/**
 * The rows of a managed sink. Each row's ID holds its fence, so no delivery overwrites a later
 * one's row.
 */
final class SinkRows {
  static final String KEY = "key";
  static final String FENCE = "fence";
  static final String SOURCE = "source";
  static final String ID = "id";
  static final String REVISION = "revision";
  static final String CHUNKS = "chunks";

  private static final String POSITION = "position";
  private static final String TITLE = "title";
  private static final String PUBLIC = "public";
  private static final String READERS = "readers";
  private static final String FIELDS = "fields";

  private SinkRows() {}

  static String chunkId(String key, long fence, int position) {
    return key + "-" + fence + "-" + position;
  }

  static String keyOf(ChromaRow row) {
    return row.field(KEY).asText();
  }

  static long fenceOf(ChromaRow row) {
    return row.field(FENCE).asLong();
  }

  /** For a record with no chunks it also names the record, so that an audit finds it. */
  static WholeRow fence(Sink.Change change) {
    String id = change.key() + "-" + change.fence();
    ObjectNode fields = fields(change);
    if (change instanceof Sink.Put put && put.revision().chunks().isEmpty()) {
      id += "-empty-" + put.revision().number();
      describe(put.revision(), fields);
    }
    // Equal vectors would make Chroma's graph slow.
    return new WholeRow(
        new ChromaRow(id, null, fields), fields.arrayNode().add(change.key().high() >> 44), null);
  }

  static List<WholeRow> chunks(Sink.Change change, VectorSpace space) {
    if (!(change instanceof Sink.Put put)) {
      return List.of();
    }
    Sink.Revision revision = put.revision();
    List<String> readers = revision.readers().principals();
    Map<String, String> data = revision.shortFields();
    String json = StoredFields.json(data);
    List<String> terms = StoredFields.terms(data);
    List<WholeRow> rows = new ArrayList<>();
    for (String text : revision.chunks()) {
      int position = rows.size();
      ObjectNode fields =
          describe(revision, fields(change))
              .put(POSITION, position)
              .put(TITLE, revision.title())
              .put("model", space.model())
              .put(PUBLIC, readers == null);
      putList(fields, READERS, readers == null ? List.of() : readers);
      putList(fields, "field_terms", terms);
      if (json != null) {
        fields.put(FIELDS, json);
      }
      ChunkPlace place = revision.placeOf(position);
      putList(fields, "headings", place.headings());
      if (place.page() > 0) {
        fields.put("page", place.page());
      }
      String id = chunkId(change.key().toString(), change.fence(), position);
      rows.add(
          new WholeRow(
              new ChromaRow(id, text, fields),
              fields.pojoNode(revision.vectors().get(position)),
              null));
    }
    return rows;
  }

  /** Chroma has no empty lists. */
  private static void putList(ObjectNode fields, String name, List<String> items) {
    if (!items.isEmpty()) {
      items.forEach(fields.putArray(name)::add);
    }
  }

  static Sink.Chunk chunkOf(Hash key, ChromaRow row) {
    String text = row.document();
    JsonNode readers = row.field(READERS);
    if (text == null || !row.field(PUBLIC).isBoolean() || readers.isValueNode()) {
      return Sink.Chunk.malformed(key);
    }
    return new Sink.Chunk(
        key,
        row.field(POSITION).asInt(-1),
        text,
        row.field(TITLE).asText(),
        row.field(PUBLIC).asBoolean()
            ? Readers.EVERYONE
            : new Readers(readers.valueStream().map(JsonNode::asText).toList()),
        StoredFields.read(row.field(FIELDS).textValue()));
  }

  private static ObjectNode fields(Sink.Change change) {
    return JsonNodeFactory.instance
        .objectNode()
        .put(KEY, change.key().toString())
        .put(FENCE, change.fence());
  }

  private static ObjectNode describe(Sink.Revision revision, ObjectNode fields) {
    return fields
        .put(SOURCE, revision.source())
        .put(ID, revision.id())
        .put(REVISION, revision.number())
        .put(CHUNKS, revision.chunks().size());
  }
}
