package dev.staygone.simulator;

import dev.staygone.features.Ledgers;
import dev.staygone.simulator.races.SimClock;
import dev.staygone.spi.Problem;
import dev.staygone.storage.sql.SqliteDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import javax.sql.DataSource;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteDataSource;

/** A real SQLite ledger in memory, on one connection. */
public final class MemoryDatabase implements AutoCloseable {
  /** Migrating takes longer than a whole run, so every run starts from a copy of one ledger. */
  private static final Blank BLANK = Blank.create();

  private final SQLiteDataSource memory = new SQLiteDataSource();
  private final Connection real;
  private final StatementCache kept;
  private final Connection connection;

  @SuppressWarnings("ArrayRecordComponent") // It is never compared or changed.
  private record Blank(byte[] image, String key) {
    static Blank create() {
      try (TempFolder folder = new TempFolder()) {
        Path key = folder.path().resolve("key");
        var file = new SqliteDatabase(folder.path().resolve("ledger.db"));
        Ledgers.open(file, key, new SimClock(), new Random(0)).close();
        try (Connection connection = file.dataSource().getConnection()) {
          execute(connection, "pragma journal_mode = delete");
          requirePlainTables(connection);
          return new Blank(
              connection.unwrap(SQLiteConnection.class).serialize("main"), Files.readString(key));
        }
      } catch (SQLException | IOException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  /** {@link StatementCache} takes a statement to change only the tables that it names. */
  private static void requirePlainTables(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet found =
            statement.executeQuery(
                "select name from sqlite_schema where type in ('trigger', 'view') or sql like '% on delete %' or sql like '% on update %'")) {
      if (found.next()) {
        throw new IllegalStateException(
            found.getString(1) + " could change rows that the simulator has kept");
      }
    }
  }

  public MemoryDatabase() {
    memory.setUrl("jdbc:sqlite::memory:");
    memory.getConfig().setGetGeneratedKeys(false);
    try {
      real = memory.getConnection();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    kept = new StatementCache(real);
    connection = kept.connection();
    restore(BLANK.image());
  }

  /** Writes the ledger's hash key into a folder, and returns its file. */
  public static Path writeKey(Path dataDir) {
    try {
      return Files.writeString(dataDir.resolve("key"), BLANK.key());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public byte[] backUp() {
    try {
      return connection.unwrap(SQLiteConnection.class).serialize("main");
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  public void restore(byte[] image) {
    kept.forgetRows();
    try {
      connection.unwrap(SQLiteConnection.class).deserialize("main", image);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** One connection sees one state, so a read needs no transaction. */
  public <T> T read(Function<Connection, T> work) {
    try {
      return work.apply(connection);
    } catch (Problem problem) {
      // An error, so that the engine cannot take SQL that fails for an outage.
      if (problem.getCause() instanceof SQLException) {
        throw new AssertionError(problem.reason(), problem);
      }
      throw problem;
    }
  }

  public <T> T write(Function<Connection, T> work) {
    execute(connection, "begin");
    boolean done = false;
    try {
      T result = read(work);
      done = true;
      return result;
    } finally {
      execute(connection, done ? "commit" : "rollback");
      if (!done) {
        kept.forgetRows();
      }
    }
  }

  /** Each table's cells as one text. It asks SQLite for the tables, so that none is forgotten. */
  public Map<String, String> dump() {
    Map<String, String> tables = new TreeMap<>();
    for (String table : cells("select name from sqlite_schema where type = 'table'")) {
      tables.put(table, String.join(" ", cells("select * from " + table)));
    }
    return tables;
  }

  private List<String> cells(String query) {
    List<String> cells = new ArrayList<>();
    try (PreparedStatement statement = real.prepareStatement(query);
        ResultSet rows = statement.executeQuery()) {
      int columns = rows.getMetaData().getColumnCount();
      while (rows.next()) {
        for (int column = 1; column <= columns; column++) {
          byte[] cell = rows.getBytes(column);
          cells.add(cell == null ? "" : new String(cell, StandardCharsets.ISO_8859_1));
        }
      }
      return cells;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void execute(Connection connection, String sql) {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.execute();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /**
   * Each connection is to a copy of the database as it is then, which is enough to write a backup
   * from.
   */
  public DataSource copies() {
    SQLiteDataSource copies =
        new SQLiteDataSource() {
          @Override
          public Connection getConnection() throws SQLException {
            Connection copy = super.getConnection();
            copy.unwrap(SQLiteConnection.class).deserialize("main", backUp());
            return copy;
          }
        };
    copies.setUrl("jdbc:sqlite::memory:");
    return copies;
  }

  public DataSource dataSource() {
    return memory;
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
