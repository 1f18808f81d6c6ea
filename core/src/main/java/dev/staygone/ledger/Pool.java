package dev.staygone.ledger;

import com.zaxxer.hikari.HikariDataSource;
import dev.staygone.spi.Problem;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Pooled connections, and transactions on them. */
final class Pool implements AutoCloseable {
  private final HikariDataSource connections = new HikariDataSource();

  /**
   * Threads queue here, in order and with no time limit, so a deletion never loses its turn to a
   * long load, and the pool's own time-out means that the database cannot be reached.
   */
  private final Semaphore turns;

  Pool(DataSource source, int size, @Nullable String setUp) {
    turns = new Semaphore(size, true);
    connections.setDataSource(source);
    connections.setMaximumPoolSize(size);
    connections.setMinimumIdle(0);
    connections.setConnectionInitSql(setUp);
  }

  /** Begins with SQL, since JDBC cannot ask for SQLite's write lock up front. */
  <T> T transaction(String begin, Function<Connection, T> work) {
    try {
      turns.acquire();
    } catch (InterruptedException e) {
      throw Problem.interrupted();
    }
    try (Connection connection = connections.getConnection();
        Statement control = connection.createStatement()) {
      boolean committed = false;
      try {
        control.execute(begin);
        T result = work.apply(connection);
        control.execute("commit");
        committed = true;
        return result;
      } finally {
        if (!committed) {
          rollBack(connection, control);
        }
      }
    } catch (SQLException e) {
      throw Sql.failure(e);
    } finally {
      turns.release();
    }
  }

  private void rollBack(Connection connection, Statement control) {
    try {
      control.execute("rollback");
    } catch (SQLException e) {
      // Closing the connection ends whatever is left of the transaction.
      connections.evictConnection(connection);
    }
  }

  @Override
  public void close() {
    connections.close();
  }
}
