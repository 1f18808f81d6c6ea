package dev.staygone.kit.internal.postgres;

import dev.staygone.spi.Problem;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.sql.DataSource;

/** A dedicated connection for DDL and vacuums on whole tables. */
final class MaintenanceSession implements AutoCloseable {
  /** Other sessions queue behind a pending lock request, so the lock timeout is short. */
  private static final String SETTINGS =
      "set lock_timeout = '400ms'; set statement_timeout = 0; set row_security = off; set default_transaction_isolation = 'read committed'; set idle_in_transaction_session_timeout = '15s'";

  private static final Set<String> CONTENDED = Set.of("55P03", "40P01");
  private static final int TRIES = 20;
  private static final long PAUSE_MILLIS = 600;

  private final Connection connection;

  interface Work<T> {
    T run() throws SQLException;
  }

  MaintenanceSession(DataSource server) throws SQLException {
    connection = server.getConnection();
    try {
      run(SETTINGS);
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /** Returns the number of rows changed. */
  long run(String sql) throws SQLException {
    if (Thread.currentThread().isInterrupted()) {
      throw Problem.interrupted();
    }
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(sql);
      return statement.getLargeUpdateCount();
    }
  }

  /** Returns the first column of each row. */
  List<String> texts(String query, Object... values) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(query)) {
      for (int i = 0; i < values.length; i++) {
        statement.setObject(i + 1, values[i]);
      }
      List<String> found = new ArrayList<>();
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          found.add(rows.getString(1));
        }
      }
      return found;
    }
  }

  String text(String query, Object... values) throws SQLException {
    return texts(query, values).get(0);
  }

  boolean isTrue(String condition, Object... values) throws SQLException {
    return text("select (" + condition + ")::text", values).equals("true");
  }

  <T> T transaction(String isolation, Work<T> work) throws SQLException {
    return retryOnContention(() -> once(isolation, work));
  }

  /** Runs a transaction with no retry. */
  <T> T once(String isolation, Work<T> work) throws SQLException {
    run("begin isolation level " + isolation);
    boolean committed = false;
    try {
      T result = work.run();
      run("commit");
      committed = true;
      return result;
    } finally {
      if (!committed) {
        try (Statement statement = connection.createStatement()) {
          statement.execute("rollback");
        }
      }
    }
  }

  /** Retries the work after a lock timeout or a deadlock. */
  <T> T retryOnContention(Work<T> work) throws SQLException {
    for (int tries = 1; ; tries++) {
      try {
        return work.run();
      } catch (SQLException e) {
        if (tries == TRIES || !isContended(e)) {
          throw e;
        }
        pause();
      }
    }
  }

  static boolean isContended(SQLException failure) {
    return CONTENDED.contains(String.valueOf(failure.getSQLState()));
  }

  static void pause() {
    try {
      Thread.sleep(PAUSE_MILLIS);
    } catch (InterruptedException e) {
      throw Problem.interrupted();
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
