package dev.staygone.sinks.sql;

import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Sink;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What differs between SQLite and PostgreSQL. Its {@code toString} holds no password. */
sealed interface SinkDatabase extends AutoCloseable permits SqliteFile, PostgresServer {
  enum Access {
    READ,
    /** A read of someone else's database, which leaves no file behind. */
    LOOK,
    WRITE,
    /** The only access that may create a missing file. */
    CREATE;

    boolean reads() {
      return this == READ || this == LOOK;
    }
  }

  interface Work<T> {
    T run(Connection connection) throws SQLException;
  }

  /** A column, with its type's name and the size that the type was given, or -1. */
  record Column(String name, String type, int size) {}

  /** Checks {@code url} and {@code schema}, and contacts nothing. */
  static SinkDatabase of(String sinkName, Settings settings) {
    String url = settings.get(SqlOptions.ANY_URL).strip();
    if (SqliteFile.fileIn(url).isPresent()) {
      return SqliteFile.of(sinkName, settings, url);
    }
    if (url.matches("(?s)(jdbc:)?postgres.*")) {
      return PostgresServer.of(sinkName, settings);
    }
    throw settings.wrong(
        "url",
        "must name a SQLite file or a PostgreSQL database",
        "Write it as jdbc:sqlite:mirror.db or postgresql://user:password@host:5432/database");
  }

  /** Reads the name of a table, column or field. It is always quoted or bound. */
  static String checkName(Settings settings, String key, String name) {
    if (name.isEmpty() || name.indexOf(0) >= 0) {
      throw settings.wrong(key, "holds a name that is empty or has a NUL", "Check its spelling.");
    }
    return name;
  }

  /** Commits if the work returns. A failure of the database becomes a {@link Problem}. */
  <T> T transaction(Access access, Work<T> work);

  /**
   * Gets rid of what deleted rows have left, as far as the database allows.
   *
   * @return what a receipt may say about the bytes beneath the table
   */
  ErasableCopy.ReadBack compact(SinkTables tables);

  /** The same for a table that we do not manage, whose schema is unknown. */
  ErasableCopy.ReadBack compact(String table);

  SqlFragment table(String name);

  Sink.Location locate(String table, Path dataDir);

  /** Reads a list of readers, or nothing where the cell holds anything else. */
  Optional<List<String>> principals(ResultSet row, int column) throws SQLException;

  /** By name, and empty if there is no such table. */
  Map<String, Column> columns(Connection connection, String table) throws SQLException;

  /** A top-level field of a JSON column as text, which is null for an object, list or null. */
  SqlFragment field(SqlFragment value, Column column, String name);

  /** Compares a text with each of these byte by byte, whatever its collation. */
  SqlFragment isOneOf(SqlFragment text, List<String> wanted);

  /** Ends the definition of a table whose rows are found by {@code record_key}. */
  SqlFragment createKeyed(String table, SqlFragment otherColumns, SqlFragment otherKeyColumns);

  /** The same, for narrow rows that have no other key column. */
  default SqlFragment createNarrow(String table, SqlFragment otherColumns) {
    return createKeyed(table, otherColumns, SqlFragment.of(""));
  }

  /** Writes each change whose fence is not lower than the stored one. */
  void write(Connection connection, SinkTables tables, List<Sink.Change> changes)
      throws SQLException;

  @Override
  void close();
}
