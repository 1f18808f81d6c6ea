package dev.staygone.sinks.sql;

import dev.staygone.sinks.metadata.StableMetadata;
import dev.staygone.sinks.sql.TableShape.Field;
import dev.staygone.spi.PostgresTable;
import dev.staygone.spi.Problem;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Describes someone else's table to a guard, with the same expressions that read it. */
record GuardableForeignTable(PostgresServer server, ForeignTable table) implements PostgresTable {
  @Override
  public Connection connect() throws SQLException {
    return server.connect();
  }

  @Override
  public Layout describe(Connection connection) throws SQLException {
    ForeignRows selection = table.selection();
    ForeignTable.Query query =
        table.query(connection, () -> find(connection, ForeignTable.COLLECTIONS).name());
    List<String> columns =
        Stream.concat(selection.id().stream(), selection.filter().keySet().stream())
            .map(ForeignRows.Place::column)
            .distinct()
            .toList();
    TableShape shape = new ForeignPostgres(server).shape(connection, selection.table());
    return new Layout(
        find(connection, selection.table()).oid(),
        columns,
        query.id().inlined(),
        new Adopted(query.filter().inlined(), chunk(shape, query.id()).inlined()));
  }

  private CatalogEntry find(Connection connection, String name) throws SQLException {
    return CatalogEntry.find(connection, server.table(name))
        .orElseThrow(
            () ->
                Problem.badInput(
                    "Sink '%s' has no table '%s'.".formatted(table.sinkName(), name),
                    "Check the sink's schema and layout."));
  }

  private SqlFragment chunk(TableShape shape, SqlFragment id) {
    List<SqlFragment> parts = new ArrayList<>(List.of(id));
    for (Field field : shape.stored()) {
      if (field.isJson()) {
        parts.add(stable(SqlFragment.of("%s::jsonb", field.value())));
      } else if (!field.automatic()
          && !field.isVector()
          && !shape.namesTheRow(field)
          && !StableMetadata.changes(field.name())) {
        parts.add(field.value());
      }
    }
    // With nothing else to tell a record's chunks apart, no two rows may pass for the same.
    if (shape.stored().stream()
        .noneMatch(field -> field.name().equals(table.selection().textColumn()))) {
      shape.stored().stream().filter(Field::isVector).map(Field::value).forEach(parts::add);
    }
    return SqlFragment.of("row(%s)::text collate \"C\"", SqlFragment.join(", ", parts));
  }

  private static SqlFragment stable(SqlFragment json) {
    return SqlFragment.of(
"""
case when jsonb_typeof(%s) = 'object' then (select jsonb_object_agg(f.key, f.value) from jsonb_each(%s) f where f.key !~* \
case when jsonb_exists_any(%s, array['_node_content', '_node_type']) then %s else %s end) else %s end""",
        json,
        json,
        json,
        StableMetadata.changingNames(true),
        StableMetadata.changingNames(false),
        json);
  }
}
