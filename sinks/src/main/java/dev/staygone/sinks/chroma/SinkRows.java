package dev.staygone.sinks.chroma;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Readers;
import dev.staygone.spi.Sink;
import dev.staygone.spi.VectorSpace;
import java.util.ArrayList;
import java.util.List;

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
    List<WholeRow> rows = new ArrayList<>();
    for (String text : revision.chunks()) {
      int position = rows.size();
      ObjectNode fields =
          describe(revision, fields(change))
              .put(POSITION, position)
              .put(TITLE, revision.title())
              .put("model", space.model())
              .put(PUBLIC, readers == null);
      // Chroma has no empty lists.
      if (readers != null && !readers.isEmpty()) {
        readers.forEach(fields.putArray(READERS)::add);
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
            : new Readers(readers.valueStream().map(JsonNode::asText).toList()));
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
