package dev.staygone.sinks.sql;

import dev.staygone.sinks.sql.TableShape.Field;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What differs between SQLite and PostgreSQL for a table whose columns we did not choose. */
sealed interface ForeignDialect permits ForeignSqlite, ForeignPostgres {
  /**
   * A table that may be read.
   *
   * @param schema null where the table's name alone finds it
   * @param partlyHidden whether row security may hide rows from this login
   */
  record Listed(
      SinkDatabase database, @Nullable String schema, String name, boolean partlyHidden) {}

  static ForeignDialect of(SinkDatabase database) {
    return database instanceof PostgresServer server
        ? new ForeignPostgres(server)
        : new ForeignSqlite((SqliteFile) database);
  }

  /** The tables that this login may read, without the database's own. */
  List<Listed> tables(Connection connection) throws SQLException;

  /** Whether a failure to read concerns only that table. */
  boolean concernsOneTable(SQLException failure);

  TableShape shape(Connection connection, String table) throws SQLException;

  /** A value as a text from which {@link #decode} makes the same value. Null stays null. */
  SqlFragment encode(SqlFragment value);

  SqlFragment decode(Field field, String cell);

  SqlFragment jsonArray(SqlFragment texts);

  /** Makes a text compare byte by byte. */
  SqlFragment exact(SqlFragment text);

  /** Inserts one row, unless it conflicts with one that is there. */
  SqlFragment insert(SqlFragment table, TableShape shape, SqlFragment columns, SqlFragment values);

  /** Deletes rows, and gives these columns of each as they were. */
  void delete(
      Connection connection, SqlFragment from, SqlFragment columns, SqlFragment.RowReader deleted)
      throws SQLException;
}
