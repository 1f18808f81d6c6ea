package dev.staygone.sinks.sql;

import static java.util.stream.Collectors.groupingBy;

import dev.staygone.sinks.sql.TableShape.Field;
import dev.staygone.spi.ForeignStore.SavedRow;
import dev.staygone.spi.Problem;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts saved rows back into someone else's table, within one transaction. */
record RowRestore(SelectedTable selected, String subject) {
  private record Saved(String key, SavedCells row) {}

  /** Returns false if another record's row has the primary key of one of them. */
  boolean run(List<SavedRow> rows) throws SQLException {
    boolean complete = true;
    Map<List<String>, List<Saved>> byColumns =
        rows.stream()
            .map(row -> new Saved(row.key(), SavedCells.parse(row.data())))
            .sorted(Comparator.comparingInt(saved -> saved.row().copies()))
            .collect(groupingBy(saved -> saved.row().columns()));
    for (Map.Entry<List<String>, List<Saved>> group : byColumns.entrySet()) {
      List<Field> fields = group.getKey().stream().map(this::field).toList();
      if (selected.shape().primaryKey().isEmpty()) {
        topUp(group.getValue(), fields);
      } else {
        complete &= insertByKey(group.getValue(), fields);
      }
    }
    return complete;
  }

  private Field field(String name) {
    return selected
        .shape()
        .field(name)
        .orElseThrow(
            () ->
                Problem.badInput(
                    subject
                        + " no longer has the column '"
                        + name
                        + "', which the saved rows have.",
                    "Add the column again, or have your pipeline index those records again."));
  }

  private boolean insertByKey(List<Saved> rows, List<Field> fields) throws SQLException {
    List<Saved> displaced = new ArrayList<>();
    for (Saved saved : rows) {
      if (!insert(saved, fields) && keyIsAnotherRecords(saved.row())) {
        displaced.add(saved);
      }
    }
    Field number = selected.shape().rowNumber();
    if (displaced.isEmpty() || number == null || !number.primary()) {
      return displaced.isEmpty();
    }
    // SQLite gives the highest numbers out again as soon as their rows are gone.
    topUp(
        displaced.stream().map(saved -> without(saved, number)).toList(),
        fields.stream().filter(field -> !field.equals(number)).toList());
    return true;
  }

  private static Saved without(Saved saved, Field field) {
    SavedCells row = saved.row();
    Map<String, String> cells = new HashMap<>(row.cells());
    cells.remove(field.name());
    return new Saved(saved.key(), new SavedCells(row.id(), row.columns(), cells, row.copies()));
  }

  private boolean keyIsAnotherRecords(SavedCells row) throws SQLException {
    List<SqlFragment> sameKey =
        selected.shape().primaryKey().stream()
            .map(field -> SqlFragment.of("%s = %s", field.value(), value(row, field)))
            .toList();
    List<@Nullable String> holders = new ArrayList<>();
    SqlFragment.of(
            "select %s from %s as t where %s",
            selected.id(), selected.table(), SqlFragment.join(" and ", sameKey))
        .forEach(selected.connection(), holder -> holders.add(holder.getString(1)));
    return !holders.isEmpty() && !holders.contains(row.id());
  }

  /** Nothing tells equal rows apart, so each is inserted until there are as many as there were. */
  private void topUp(List<Saved> rows, List<Field> fields) throws SQLException {
    Map<Map<String, String>, Integer> copies =
        selected.copiesOf(rows.stream().map(Saved::row).toList(), fields);
    for (Saved saved : rows) {
      SavedCells row = saved.row();
      while (copies.getOrDefault(row.cells(), 0) < row.copies()) {
        insert(saved, fields);
        copies.merge(row.cells(), 1, Integer::sum);
      }
    }
  }

  private boolean insert(Saved saved, List<Field> fields) throws SQLException {
    List<SqlFragment> names = new ArrayList<>();
    List<SqlFragment> values = new ArrayList<>();
    for (Field field : fields) {
      names.add(SqlFragment.name(field.name()));
      values.add(value(saved.row(), field));
    }
    Field number = selected.shape().rowNumber();
    if (number != null && !number.primary()) {
      // Another table may refer to the rowid, so the row gets its own back where that is free.
      SqlFragment former =
          selected.dialect().decode(number, RowJson.parse(saved.key()).path(0).asText("i0"));
      names.add(SqlFragment.name(number.name()));
      values.add(
          SqlFragment.of(
              "(select %s where not exists (select 1 from %s as t where %s = %s))",
              former, selected.table(), number.value(), former));
    }
    try (PreparedStatement insert =
        selected
            .dialect()
            .insert(
                selected.table(),
                selected.shape(),
                SqlFragment.join(", ", names),
                SqlFragment.join(", ", values))
            .prepare(selected.connection())) {
      return insert.executeUpdate() > 0;
    }
  }

  private SqlFragment value(SavedCells row, Field field) {
    String cell = row.cells().get(field.name());
    return cell == null ? SqlFragment.of("null") : selected.dialect().decode(field, cell);
  }
}
