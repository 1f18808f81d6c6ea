package dev.staygone.testkit.ledger;

import dev.staygone.ledger.Database;
import dev.staygone.ledger.Ledger;
import dev.staygone.testkit.TestPostgres;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/** An empty place for a ledger, which any number of threads and processes may open. */
public final class TestLedger implements AutoCloseable {

  private final Path folder;
  private final @Nullable TestPostgres server;

  private TestLedger(Path folder, @Nullable TestPostgres server) {
    this.folder = folder;
    this.server = server;
  }

  public static TestLedger sqlite(Path folder) {
    return new TestLedger(folder, null);
  }

  /** The folder is for its key. See {@link TestPostgres#create()} for when this skips the test. */
  public static TestLedger postgres(Path folder) {
    return new TestLedger(folder, TestPostgres.create());
  }

  public String url() {
    return server == null ? "jdbc:sqlite:" + folder.resolve("ledger.db") : server.url();
  }

  public Path keyFile() {
    return folder.resolve("hash.key");
  }

  public Database database() {
    return Database.at(url());
  }

  public Ledger open(Clock clock) {
    return Ledger.open(database(), keyFile(), clock, new SecureRandom());
  }

  /** A connection of the test's own, as an application would have. */
  public Connection connect() throws SQLException {
    return server == null ? DriverManager.getConnection(url()) : server.connect();
  }

  public void execute(String sql) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Reads the first column of the first row. */
  public long number(String sql) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      rows.next();
      return rows.getLong(1);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    if (server != null) {
      server.close();
    }
  }
}
