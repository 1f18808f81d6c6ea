package dev.staygone.sinks.sql;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.sinks.sql.TableShape.Field;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the first rows of a table hold.
 *
 * @param values the beginnings of each plain column's cells that are not null
 * @param jsonFields for each column that holds only JSON objects, the fields that have a text or a
 *     number
 */
record TableSample(
    boolean empty, Map<String, List<String>> values, Map<String, Set<String>> jsonFields) {
  private static final int ROWS = 200;
  private static final Pattern METADATA =
      Pattern.compile("(?i).*meta_?(data)?_?(json)?|properties|attributes|payload");
  private static final Pattern TEXT = Pattern.compile("|.*(text|char|clob|string).*(?<!\\[])");
  private static final Pattern NUMBER_OR_UUID =
      Pattern.compile("(big|small)?int(eger)?|numeric|(.*\\.)?(uuid|ltree)");

  static TableSample read(Connection connection, TableShape shape, SqlFragment from)
      throws SQLException {
    List<Field> fields =
        shape.fields().stream()
            .filter(
                field ->
                    !field.isVector()
                        && (mayBeJson(field)
                            || isText(field)
                            || NUMBER_OR_UUID.matcher(field.type()).matches()))
            .toList();
    Map<String, List<String>> values = new LinkedHashMap<>();
    Map<String, Set<String>> jsonFields = new LinkedHashMap<>();
    List<SqlFragment> columns = new ArrayList<>(List.of(SqlFragment.of("1")));
    for (Field field : fields) {
      if (mayBeJson(field)) {
        jsonFields.put(field.name(), new TreeSet<>());
      } else {
        values.put(field.name(), new ArrayList<>());
      }
      columns.add(
          SqlFragment.of(
              mayBeJson(field) ? "cast(%s as text)" : "substr(cast(%s as text), 1, 200)",
              field.value()));
    }
    AtomicBoolean empty = new AtomicBoolean(true);
    SqlFragment.of("select %s %s limit " + ROWS, SqlFragment.join(", ", columns), from)
        .forEach(
            connection,
            row -> {
              empty.set(false);
              for (int i = 0; i < fields.size(); i++) {
                String name = fields.get(i).name();
                String cell = row.getString(i + 2);
                if (cell != null) {
                  Optional.ofNullable(values.get(name)).ifPresent(cells -> cells.add(cell));
                  jsonFields.computeIfPresent(name, (column, known) -> withFieldsOf(cell, known));
                }
              }
            });
    return new TableSample(empty.get(), values, jsonFields);
  }

  /** SQLite's columns need no type. */
  static boolean isText(Field field) {
    return TEXT.matcher(field.type()).matches();
  }

  static boolean isNamedAsMetadata(String column) {
    return METADATA.matcher(column).matches();
  }

  private static boolean mayBeJson(Field field) {
    return field.isJson()
        || (isNamedAsMetadata(field.name()) && (isText(field) || field.type().equals("blob")));
  }

  /** Null if the cell holds something else than metadata. */
  private static @Nullable Set<String> withFieldsOf(String cell, Set<String> known) {
    JsonNode json = RowJson.parse(cell);
    for (Map.Entry<String, JsonNode> field : json.properties()) {
      if (field.getValue().isTextual() || field.getValue().isIntegralNumber()) {
        known.add(field.getKey());
      }
    }
    return json.isObject() || json.isNull() ? known : null;
  }
}
