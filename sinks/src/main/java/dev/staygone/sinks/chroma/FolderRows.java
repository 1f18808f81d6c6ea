package dev.staygone.sinks.chroma;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.staygone.spi.Problem;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * The rows of one collection in a folder. Pages follow SQLite's row ID, which an update keeps, so a
 * row that is there throughout a scan is given once.
 */
record FolderRows(ChromaFolder folder, ChromaFolder.Entry collection) {
  private static final int PAGE = 1000;
  private static final String DOCUMENT = "chroma:document";

  // The plus keeps SQLite off the segment's index, with which it would sort the collection for each
  // page.
  private static final String NEXT =
      "select id, embedding_id from embeddings where +segment_id = ? and id > ? order by id limit "
          + PAGE;
  private static final String LAST =
      "select id, embedding_id from embeddings where +segment_id = ? and id > ? order by id desc limit "
          + PAGE;
  private static final String VALUES =
      "select m.id, m.key, m.string_value, m.bool_value, m.int_value, m.float_value from (%s) e cross join %s m on m.id = e.id";

  void scan(Consumer<ChromaRow> rows) {
    for (NavigableMap<Long, ChromaRow> page = page(NEXT, 0);
        !page.isEmpty();
        page = page(NEXT, page.lastKey())) {
      page.values().forEach(rows);
    }
  }

  /** The oldest rows and the newest. */
  List<ChromaRow> sample() {
    NavigableMap<Long, ChromaRow> rows = page(NEXT, 0);
    if (rows.size() == PAGE) {
      rows.putAll(page(LAST, rows.lastKey()));
    }
    return List.copyOf(rows.values());
  }

  private NavigableMap<Long, ChromaRow> page(String keys, long after) {
    return folder.read(
        connection -> {
          if (!ChromaFolder.collections(connection).contains(collection)) {
            throw Problem.failed(
                "The collection '%s' was deleted while it was read.".formatted(collection.name()),
                "Run the command again.");
          }
          List<Object> values = List.of(collection.segment(), after);
          Map<Long, ObjectNode> metadata = new HashMap<>();
          ChromaFolder.query(
              connection,
              VALUES.formatted(keys, "embedding_metadata"),
              values,
              row -> of(metadata, row).set(row.getString(2), value(row)));
          if (ChromaFolder.number(
                  connection,
                  "select count(*) from sqlite_master where name = 'embedding_metadata_array'")
              > 0) {
            ChromaFolder.query(
                connection,
                VALUES.formatted(keys, "embedding_metadata_array") + " order by m.rowid",
                values,
                row -> {
                  ObjectNode fields = of(metadata, row);
                  String key = row.getString(2);
                  (fields.get(key) instanceof ArrayNode list ? list : fields.putArray(key))
                      .add(value(row));
                });
          }
          NavigableMap<Long, ChromaRow> page = new TreeMap<>();
          ChromaFolder.query(
              connection,
              keys,
              values,
              row -> {
                ObjectNode fields = of(metadata, row);
                String document = fields.path(DOCUMENT).textValue();
                fields.remove(DOCUMENT);
                page.put(row.getLong(1), new ChromaRow(row.getString(2), document, fields));
              });
          return page;
        });
  }

  private static ObjectNode of(Map<Long, ObjectNode> metadata, ResultSet row) throws SQLException {
    return metadata.computeIfAbsent(row.getLong(1), id -> JsonNodeFactory.instance.objectNode());
  }

  private static JsonNode value(ResultSet row) throws SQLException {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    String text = row.getString(3);
    if (text != null) {
      return nodes.textNode(text);
    }
    if (row.getObject(4) != null) {
      return nodes.booleanNode(row.getBoolean(4));
    }
    if (row.getObject(5) != null) {
      return nodes.numberNode(row.getLong(5));
    }
    return row.getObject(6) == null ? nodes.nullNode() : nodes.numberNode(row.getDouble(6));
  }
}
