package dev.staygone.sinks.sql;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.sinks.sql.TableShape.Field;
import dev.staygone.spi.ForeignStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The selected rows of someone else's table as SQL, for one transaction.
 *
 * @param from ends in a condition
 */
record SelectedTable(
    Connection connection,
    ForeignDialect dialect,
    TableShape shape,
    SqlFragment table,
    SqlFragment from,
    SqlFragment id,
    SqlFragment text) {

  /** A JSON list. A view has only a row's position in this read. */
  SqlFragment key() {
    return shape.rowKey().isEmpty()
        ? SqlFragment.of("row_number() over ()")
        : dialect.jsonArray(encoded(shape.rowKey()));
  }

  SqlFragment encoded(List<Field> fields) {
    return SqlFragment.join(
        ", ", fields.stream().map(field -> dialect.encode(field.value())).toList());
  }

  /** Like {@link #from}, for those of these rows that still have their ID and text. */
  SqlFragment unchanged(List<ForeignStore.Row> rows) {
    List<SqlFragment> conditions = new ArrayList<>(List.of(from));
    List<JsonNode> keys = rows.stream().map(row -> RowJson.parse(row.key())).toList();
    // These conditions only let the database use its index.
    for (int i = 0; i < shape.rowKey().size(); i++) {
      Field field = shape.rowKey().get(i);
      int part = i;
      List<SqlFragment> values =
          keys.stream()
              .map(key -> key.path(part).textValue())
              .filter(Objects::nonNull)
              .distinct()
              .map(cell -> dialect.decode(field, cell))
              .toList();
      conditions.add(
          values.isEmpty()
              ? SqlFragment.of("false")
              : SqlFragment.of("%s in (%s)", field.value(), SqlFragment.join(", ", values)));
    }
    conditions.add(
        SqlFragment.of(
            "(%s, %s, %s) in (values %s)",
            dialect.exact(key()),
            comparable(id),
            comparable(text),
            SqlFragment.join(
                ", ",
                rows.stream()
                    .map(
                        row ->
                            SqlFragment.of(
                                "(%s, %s, %s)",
                                row.key(), comparable(row.id()), comparable(row.text())))
                    .toList())));
    return SqlFragment.join(" and ", conditions);
  }

  /**
   * How many rows the table has with the same cells as each of these, which have the same columns.
   */
  Map<Map<String, String>, Integer> copiesOf(List<SavedCells> rows, List<Field> fields)
      throws SQLException {
    Map<Map<String, String>, Integer> copies = new HashMap<>();
    rows.forEach(row -> copies.put(row.cells(), 0));
    List<String> names = fields.stream().map(Field::name).toList();
    SqlFragment.of(
            "select %s %s and %s in (%s)",
            encoded(fields),
            from,
            comparable(id),
            SqlFragment.join(
                ", ",
                rows.stream()
                    .map(row -> comparable(row.id()))
                    .distinct()
                    .map(one -> SqlFragment.of("%s", one))
                    .toList()))
        .forEachWide(
            connection,
            row ->
                copies.computeIfPresent(
                    SavedCells.read(row, 1, names), (cells, count) -> count + 1));
    return copies;
  }

  /** Makes null equal to null, and to no text. */
  private SqlFragment comparable(SqlFragment value) {
    return dialect.exact(SqlFragment.of("coalesce('+' || (%s), '-')", value));
  }

  private static String comparable(@Nullable String value) {
    return value == null ? "-" : "+" + value;
  }
}
