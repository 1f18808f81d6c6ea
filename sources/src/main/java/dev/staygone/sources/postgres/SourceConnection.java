package dev.staygone.sources.postgres;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs statements on one connection. Each sees what was committed before it began. */
final class SourceConnection {
  private static final int CURSOR_ROWS = 5_000;

  private final Connection connection;

  interface Mapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  interface Visitor {
    void visit(ResultSet row) throws SQLException;
  }

  SourceConnection(Connection connection) {
    this.connection = connection;
  }

  String database() throws SQLException {
    return connection.getCatalog();
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  <T> List<T> list(String sql, Mapper<T> mapper, Object... values) throws SQLException {
    List<T> rows = new ArrayList<>();
    query(sql, row -> rows.add(mapper.map(row)), values);
    return rows;
  }

  <T> Optional<T> first(String sql, Mapper<T> mapper, Object... values) throws SQLException {
    return list(sql, mapper, values).stream().findFirst();
  }

  String text(String sql, Object... values) throws SQLException {
    return first(sql, row -> row.getString(1), values).orElseThrow();
  }

  /** Streams any number of rows, all from one snapshot. */
  void stream(String sql, Visitor visitor, Object... values) throws SQLException {
    // The driver uses a cursor only in a transaction. After a failure the connection is closed.
    connection.setAutoCommit(false);
    query(sql, visitor, values);
    connection.setAutoCommit(true);
  }

  private void query(String sql, Visitor visitor, Object... values) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setFetchSize(CURSOR_ROWS);
      for (int i = 0; i < values.length; i++) {
        statement.setObject(i + 1, values[i]);
      }
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          visitor.visit(rows);
        }
      }
    }
  }
}
