package dev.staygone.app.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.kit.PostgresUrl;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A connection that stays open. Each call is one transaction, unless the SQL begins another. */
final class Client implements AutoCloseable {
  final Connection connection;

  /**
   * What a writer saw.
   *
   * @param count the rows that the last statement wrote
   * @param refusals the guard's notices, as in "held: conflict"
   * @param error the SQLSTATE, or nothing
   */
  record Seen(int count, List<String> refusals, String error, String message) {}

  Client(String url) {
    try {
      connection = PostgresUrl.parse(url).dataSource().getConnection();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  Seen attempt(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      int count = -1;
      for (boolean rows = statement.execute(sql);
          rows || statement.getUpdateCount() >= 0;
          rows = statement.getMoreResults()) {
        count = statement.getUpdateCount();
      }
      List<String> refusals = new ArrayList<>();
      for (SQLWarning notice = statement.getWarnings();
          notice != null;
          notice = notice.getNextWarning()) {
        if (String.valueOf(notice.getMessage()).startsWith("staygone: a row")) {
          refusals.add(
              String.valueOf(notice.getMessage()).replaceFirst("staygone: a row (was )?", ""));
        }
      }
      return new Seen(count, refusals, "", "");
    } catch (SQLException e) {
      return new Seen(
          0, List.of(), String.valueOf(e.getSQLState()), String.valueOf(e.getMessage()));
    }
  }

  /** Fails the test if the SQL fails. */
  Seen run(String sql) {
    Seen seen = attempt(sql);
    assertThat(seen.error()).as("%s: %s", sql, seen.message()).isEmpty();
    return seen;
  }

  List<String> refusals(String sql) {
    return run(sql).refusals();
  }

  /** Each row's columns, joined by spaces. */
  List<String> query(String sql) {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      List<String> found = new ArrayList<>();
      while (rows.next()) {
        List<String> cells = new ArrayList<>();
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          cells.add(rows.getString(i));
        }
        found.add(String.join(" ", cells));
      }
      return found;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
