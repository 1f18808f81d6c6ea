package dev.staygone.guard;

import dev.staygone.kit.PostgresUrl;
import dev.staygone.spi.PostgresTable;
import dev.staygone.spi.Problem;
import dev.staygone.storage.sql.Dialect;
import dev.staygone.storage.sql.SqlWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A connection to a guard's database. It keeps nothing in the session, so a transaction pooler may
 * stand between.
 */
final class GuardDatabase implements AutoCloseable {
  private static final Set<String> CONTENDED = Set.of("55P03", "40P01");
  private static final String COLUMNS_REPLACED = "SG002";
  private static final int TRIES = 3;
  private static final long PAUSE_MILLIS = 500;

  private final PostgresTable table;
  private final String subject;
  private final Connection connection;

  /** The subject begins a sentence, as in "The guard of source 'shop'". */
  GuardDatabase(PostgresTable table, String subject) {
    this.table = table;
    this.subject = subject;
    try {
      connection = table.connect();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Throws a {@link Problem} that is bad input if the table is not as the config says. */
  GuardedTable describe() {
    PostgresTable.Layout layout;
    try {
      connection.setAutoCommit(true);
      layout = table.describe(connection);
    } catch (SQLException e) {
      throw failure(e);
    } catch (Problem missing) {
      throw Problem.badInput(missing.reason(), missing.nextStep());
    }
    return transaction(sql -> GuardedTable.read(sql, layout));
  }

  /**
   * Runs work in a transaction, and again if a lock was not to be had. The work must not use the
   * ledger.
   */
  <T> T transaction(Function<SqlWriter, T> work) {
    return retrying(
        () -> {
          run(
              "set transaction isolation level read committed, read write; set local search_path = pg_catalog, pg_temp; set local lock_timeout = '1s'; set local jit = off; "
                  + SqlText.TEXT_SETTINGS.stream()
                      .map(one -> "set local " + one)
                      .collect(Collectors.joining("; ")));
          try (SqlWriter sql = new SqlWriter(connection, Dialect.POSTGRESQL)) {
            return work.apply(sql);
          } catch (Problem problem) {
            // Its message blames the ledger, and may quote a row.
            if (problem.getCause() instanceof SQLException cause) {
              throw cause;
            }
            throw problem;
          }
        });
  }

  void update(Consumer<SqlWriter> work) {
    transaction(
        sql -> {
          work.accept(sql);
          return true;
        });
  }

  void runScript(String script) {
    retrying(() -> run(script));
  }

  private interface Step<T> {
    T run() throws SQLException;
  }

  private <T> T retrying(Step<T> step) {
    for (int tries = 1; ; tries++) {
      try {
        return committing(step);
      } catch (SQLException e) {
        if (tries == TRIES || !CONTENDED.contains(String.valueOf(e.getSQLState()))) {
          throw failure(e);
        }
      }
      try {
        Thread.sleep(PAUSE_MILLIS);
      } catch (InterruptedException e) {
        throw Problem.interrupted();
      }
    }
  }

  private <T> T committing(Step<T> step) throws SQLException {
    connection.setAutoCommit(false);
    try {
      T result = step.run();
      connection.commit();
      return result;
    } finally {
      if (!connection.isClosed()) {
        connection.rollback();
      }
    }
  }

  private boolean run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      return statement.execute(sql);
    }
  }

  /** The exception is left out, since --verbose would print the values that it quotes. */
  private Problem failure(SQLException e) {
    String state = String.valueOf(e.getSQLState());
    if (state.equals(COLUMNS_REPLACED)) {
      return Problem.failed(
          "A column of the table was renamed or replaced since the row was held.",
          "Dismiss the hold, and have its writer send the row again.");
    }
    String advice;
    if (CONTENDED.contains(state)) {
      advice = "Let the long transaction that pg_stat_activity shows end, then run again.";
    } else if (state.equals("42501")) {
      advice = "Connect as the table's owner, or have the owner run the SQL that --print gives.";
    } else if (state.startsWith("22") || state.startsWith("23") || state.startsWith("P0")) {
      advice =
          "A constraint or another trigger of the table refused a held row. The server's log says which.";
    } else {
      advice = "Check the url, and the server and its log. Then run again.";
    }
    return Problem.failed(
        "%s met a database error: %s.".formatted(subject, PostgresUrl.explain(e)), advice);
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException alreadyBroken) {
      // The server ends the session when the socket closes.
    }
  }
}
