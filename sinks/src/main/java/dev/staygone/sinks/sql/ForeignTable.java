package dev.staygone.sinks.sql;

import dev.staygone.sinks.sql.SinkDatabase.Access;
import dev.staygone.sinks.sql.SinkDatabase.Column;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.PostgresTable;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Sink;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Someone else's table. Reading and removal take a row's ID from one expression, so they agree. */
record ForeignTable(
    String sinkName, SinkDatabase database, ForeignRows selection, boolean rewrites, Path dataDir)
    implements ForeignStore {
  static final String RECORD_MANAGER = "upsertion_record";
  static final String COLLECTIONS = "langchain_pg_collection";

  /**
   * Opens the table. On PostgreSQL a rewrite replaces the table or blocks its readers, so it is on
   * by default only where the owner has had the table adopted.
   */
  static ForeignTable of(
      String sinkName, SinkDatabase database, Settings settings, ConnectorContext context) {
    boolean adopted =
        settings.keys().contains("managed")
            && settings.text("managed").filter("deletions"::equalsIgnoreCase).isPresent();
    return new ForeignTable(
        sinkName,
        database,
        ForeignRows.of(settings),
        settings.find(SqlOptions.REWRITE).orElse(adopted || database instanceof SqliteFile),
        context.dataDir());
  }

  /** The selection as SQL, where {@code from} ends in the filter. */
  record Query(SqlFragment id, SqlFragment filter, SqlFragment from, Map<String, Column> columns) {}

  @Override
  public void scan(Consumer<@Nullable String> ids) {
    database.transaction(
        Access.LOOK,
        connection -> {
          Query rows = query(connection);
          SqlFragment.of("select %s %s", rows.id(), rows.from())
              .forEach(connection, row -> ids.accept(row.getString(1)));
          return true;
        });
  }

  @Override
  public void remove(List<String> ids) {
    if (ids.isEmpty()) {
      return;
    }
    boolean remain =
        database.transaction(
            Access.WRITE,
            connection -> {
              Query rows = query(connection);
              SqlFragment ghosts =
                  SqlFragment.of("%s and %s", rows.from(), database.isOneOf(rows.id(), ids));
              SqlFragment.of("delete %s", ghosts).run(connection);
              // A trigger or a row security policy can keep a row without raising an error.
              return SqlFragment.of("select 1 %s limit 1", ghosts).first(connection).isPresent();
            });
    if (remain) {
      throw keptRows();
    }
  }

  Problem keptRows() {
    return Problem.failed(
        subject() + " still holds rows that it was told to delete.",
        "Look for a trigger, rule or row security policy on it, then audit again.");
  }

  @Override
  public Optional<Rows> rows() {
    return selection.textColumn() == null
        ? Optional.empty()
        : Optional.of(new ForeignTableRows(this));
  }

  @Override
  public ErasableCopy.ReadBack compact() {
    return rewrites
        ? database.compact(selection.table()).after("A fix removed their rows.")
        : ForeignStore.notRewritten("A fix does that where the sink has rewrite: true.");
  }

  @Override
  public Optional<Sink.Location> location() {
    return Optional.of(database.locate(selection.table(), dataDir));
  }

  @Override
  public Optional<PostgresTable> postgresTable() {
    return database instanceof PostgresServer server
        ? Optional.of(new GuardableForeignTable(server, this))
        : Optional.empty();
  }

  SelectedTable selected(Connection connection) throws SQLException {
    Query query = query(connection);
    String column = selection.textColumn();
    SqlFragment text =
        column == null || (selection.textIsOptional() && !query.columns().containsKey(column))
            ? SqlFragment.of("cast(null as text)")
            : text(new ForeignRows.Place(column, null), query.columns());
    ForeignDialect dialect = ForeignDialect.of(database);
    return new SelectedTable(
        connection,
        dialect,
        dialect.shape(connection, selection.table()),
        database.table(selection.table()),
        query.from(),
        query.id(),
        text);
  }

  private Query query(Connection connection) throws SQLException {
    return query(connection, () -> database.table(COLLECTIONS));
  }

  /** Gives the name of LangChain's table of collections. */
  interface CollectionTable {
    SqlFragment name() throws SQLException;
  }

  Query query(Connection connection, CollectionTable collections) throws SQLException {
    refuseBookkeeping(connection);
    Map<String, Column> columns = database.columns(connection, selection.table());
    if (columns.isEmpty()) {
      throw Problem.badInput(
          subject() + " does not exist.",
          "Check sinks.%s.table. On PostgreSQL its letter case counts, and its schema goes under 'schema'."
              .formatted(sinkName));
    }
    List<SqlFragment> conditions = new ArrayList<>(List.of(SqlFragment.of("true")));
    selection
        .filter()
        .forEach(
            (place, value) ->
                conditions.add(database.isOneOf(text(place, columns), List.of(value))));
    if (selection.collection() != null) {
      conditions.add(inCollection(connection, collections.name(), selection.collection()));
    }
    SqlFragment id =
        SqlFragment.join(
            " || '/' || ", selection.id().stream().map(part -> text(part, columns)).toList());
    SqlFragment filter = SqlFragment.join(" and ", conditions);
    return new Query(
        selection.noId() == null ? id : SqlFragment.of("nullif(%s, %s)", id, selection.noId()),
        filter,
        SqlFragment.of("from %s as t where %s", database.table(selection.table()), filter),
        columns);
  }

  /**
   * Refuses a table that only indexes another store: deleting its rows would leave the text
   * searchable.
   */
  private void refuseBookkeeping(Connection connection) throws SQLException {
    if (selection.table().equalsIgnoreCase(RECORD_MANAGER)) {
      throw refusal("belongs to LangChain's record manager", "Audit the vector store's own table.");
    }
    if (!(database instanceof SqliteFile file)) {
      return;
    }
    if (new ForeignSqlite(file).isChromas(connection)) {
      throw refusal(
          "is in Chroma's own file",
          "Delete from Chroma through its client. This file cannot be audited as a table.");
    }
    if (SqlFragment.of(
            "select 1 from pragma_table_list where type = 'shadow' and name = %s collate nocase",
            selection.table())
        .first(connection)
        .isPresent()) {
      throw refusal("is the inside of a virtual table", "Name the virtual table itself.");
    }
  }

  private Problem refusal(String what, String nextStep) {
    return Problem.badInput(
        "%s %s, so deleting its rows would not take a record out of search."
            .formatted(subject(), what),
        nextStep);
  }

  private SqlFragment text(ForeignRows.Place place, Map<String, Column> columns) {
    Column column = columns.get(place.column());
    if (column == null) {
      throw Problem.badInput(
          subject() + " has no column '" + place.column() + "'.",
          "Its columns are: " + String.join(", ", columns.keySet()) + ".");
    }
    SqlFragment value = SqlFragment.of("t.%s", SqlFragment.name(column.name()));
    return place.field() == null
        ? SqlFragment.of("cast(%s as text)", value)
        : database.field(value, column, place.field());
  }

  /** A misspelt collection would otherwise pass for one with no ghosts. */
  private SqlFragment inCollection(Connection connection, SqlFragment collections, String name)
      throws SQLException {
    SqlFragment collection =
        SqlFragment.of("select c.uuid from %s c where c.name = %s", collections, name);
    if (collection.first(connection).isEmpty()) {
      throw Problem.badInput(
          subject() + " has no collection '" + name + "'.",
          "Set sinks.%s.collection to a name from langchain_pg_collection.".formatted(sinkName));
    }
    return SqlFragment.of("t.collection_id in (%s)", collection);
  }

  String subject() {
    return "The table '%s' of sink '%s' (%s)".formatted(selection.table(), sinkName, database);
  }

  @Override
  public void close() {
    database.close();
  }
}
