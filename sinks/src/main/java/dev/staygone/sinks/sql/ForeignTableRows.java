package dev.staygone.sinks.sql;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.staygone.sinks.metadata.StableMetadata;
import dev.staygone.sinks.sql.SinkDatabase.Access;
import dev.staygone.sinks.sql.TableShape.Field;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.ForeignStore.Row;
import dev.staygone.spi.ForeignStore.SavedRow;
import dev.staygone.spi.Problem;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads, removes and restores single rows of someone else's table. */
record ForeignTableRows(ForeignTable table) implements ForeignStore.Rows {
  /** A saved row holds its vector as text, which can take tens of kilobytes. */
  private static final int ROWS_AT_ONCE = 250;

  @Override
  public void scan(Consumer<Row> rows) {
    table
        .database()
        .transaction(
            Access.LOOK,
            connection -> {
              SelectedTable selected = table.selected(connection);
              List<Field> described =
                  selected.shape().stored().stream()
                      .filter(field -> describesTheChunk(selected.shape(), field))
                      .toList();
              List<SqlFragment> columns =
                  new ArrayList<>(List.of(selected.key(), selected.id(), selected.text()));
              described.forEach(field -> columns.add(description(selected.dialect(), field)));
              SqlFragment.of("select %s %s", SqlFragment.join(", ", columns), selected.from())
                  .forEachWide(
                      connection,
                      row ->
                          rows.accept(
                              new Row(
                                  row.getString(1),
                                  row.getString(2),
                                  row.getString(3),
                                  metadata(row, described))));
              return true;
            });
  }

  private boolean describesTheChunk(TableShape shape, Field field) {
    return !field.automatic()
        && !shape.namesTheRow(field)
        && !StableMetadata.changes(field.name())
        && !isNamed(field, table.selection().textColumn());
  }

  /** A row with no vector is no copy of one that has one, since a search cannot find it. */
  private SqlFragment description(ForeignDialect dialect, Field field) {
    if (field.isVector()) {
      return SqlFragment.of("case when %s is not null then 'set' end", field.value());
    }
    return isMetadata(field)
        ? SqlFragment.of("cast(%s as text)", field.value())
        : dialect.encode(field.value());
  }

  private boolean isMetadata(Field field) {
    return isNamed(field, table.selection().metadataColumn());
  }

  private boolean isNamed(Field field, @Nullable String name) {
    return table.database() instanceof SqliteFile
        ? field.name().equalsIgnoreCase(name)
        : field.name().equals(name);
  }

  private String metadata(ResultSet row, List<Field> described) throws SQLException {
    ObjectNode metadata = RowJson.object();
    for (int i = 0; i < described.size(); i++) {
      Field field = described.get(i);
      String cell = row.getString(4 + i);
      if (cell != null) {
        metadata.put(
            field.name(), isMetadata(field) ? StableMetadata.of(RowJson.parse(cell)) : cell);
      }
    }
    return metadata.toString();
  }

  @Override
  public void remove(List<Row> rows, Consumer<List<SavedRow>> save) {
    boolean remain = false;
    for (int from = 0; from < rows.size(); from += ROWS_AT_ONCE) {
      List<Row> some = rows.subList(from, Math.min(rows.size(), from + ROWS_AT_ONCE));
      remain |=
          table
              .database()
              .transaction(
                  Access.WRITE, connection -> remove(table.selected(connection), some, save));
    }
    if (remain) {
      throw table.keptRows();
    }
  }

  /**
   * Returns whether any of the rows is still there. If saving fails, the deletion is rolled back.
   */
  private boolean remove(SelectedTable selected, List<Row> rows, Consumer<List<SavedRow>> save)
      throws SQLException {
    refuseWhatCannotBeUndone(selected.shape());
    List<Field> stored = selected.shape().stored();
    List<String> names = stored.stream().map(Field::name).toList();
    SqlFragment doomed = selected.unchanged(rows);
    Map<String, SavedCells> deleted = new LinkedHashMap<>();
    selected
        .dialect()
        .delete(
            selected.connection(),
            doomed,
            SqlFragment.of("%s, %s, %s", selected.key(), selected.id(), selected.encoded(stored)),
            row ->
                deleted.put(
                    row.getString(1),
                    new SavedCells(row.getString(2), names, SavedCells.read(row, 3, names), 1)));
    // A trigger or a row security policy can keep a row without raising an error.
    boolean remain =
        SqlFragment.of("select 1 %s limit 1", doomed).first(selected.connection()).isPresent();
    if (deleted.isEmpty()) {
      return remain;
    }
    if (selected.shape().primaryKey().isEmpty()) {
      Map<Map<String, String>, Integer> copies =
          selected.copiesOf(List.copyOf(deleted.values()), stored);
      deleted.replaceAll((key, row) -> row.withCopies(copies.merge(row.cells(), 1, Integer::sum)));
    }
    save.accept(
        deleted.entrySet().stream()
            .map(row -> new SavedRow(row.getKey(), row.getValue().data()))
            .toList());
    return remain;
  }

  private void refuseWhatCannotBeUndone(TableShape shape) {
    if (shape.rowKey().isEmpty() || shape.cascades()) {
      throw Problem.badInput(
          table.subject()
              + (shape.cascades()
                  ? " has a foreign key that carries a deletion to other rows, which could not be restored."
                  : " is a view, whose rows could not be restored."),
          "To remove whole records with no undo, give the sink text_column: \"\" in the config.");
    }
  }

  @Override
  public void restore(List<SavedRow> rows) {
    if (!rows.isEmpty()
        && !table
            .database()
            .transaction(
                Access.WRITE,
                connection ->
                    new RowRestore(table.selected(connection), table.subject()).run(rows))) {
      throw Problem.failed(
          table.subject()
              + " has given the key of a saved row to another record, so that row was not restored.",
          "Have your pipeline index those records again.");
    }
  }
}
