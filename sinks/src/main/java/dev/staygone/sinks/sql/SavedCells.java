package dev.staygone.sinks.sql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.staygone.spi.Problem;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A removed row as the engine keeps it. Later versions must still read this form.
 *
 * @param cells by column, as {@link ForeignDialect#encode} gives them. A null cell is absent.
 * @param columns every column that the row had
 * @param copies in a table with no primary key, how many such rows there were just before this one
 *     went
 */
record SavedCells(
    @Nullable String id, List<String> columns, Map<String, String> cells, int copies) {
  /** Reads the cells that begin at this position of a result. */
  static Map<String, String> read(ResultSet row, int first, List<String> columns)
      throws SQLException {
    Map<String, String> cells = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      String cell = row.getString(first + i);
      if (cell != null) {
        cells.put(columns.get(i), cell);
      }
    }
    return cells;
  }

  static SavedCells parse(String data) {
    JsonNode json = RowJson.parse(data);
    if (!json.path("cells").isObject()) {
      throw Problem.badInput(
          "A saved row is not one of a table.",
          "Restore it to the store that it was removed from.");
    }
    List<String> columns = new ArrayList<>();
    Map<String, String> cells = new HashMap<>();
    for (Map.Entry<String, JsonNode> cell : json.path("cells").properties()) {
      columns.add(cell.getKey());
      if (!cell.getValue().isNull()) {
        cells.put(cell.getKey(), cell.getValue().asText());
      }
    }
    return new SavedCells(json.path("id").textValue(), columns, cells, json.path("copies").asInt());
  }

  String data() {
    ObjectNode json = RowJson.object().put("id", id).put("copies", copies);
    ObjectNode all = json.putObject("cells");
    columns.forEach(column -> all.put(column, cells.get(column)));
    return json.toString();
  }

  SavedCells withCopies(int count) {
    return new SavedCells(id, columns, cells, count);
  }
}
