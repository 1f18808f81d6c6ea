package dev.staygone.testkit.sim;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.staygone.ledger.Database;
import dev.staygone.ledger.Dialect;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.Locks;
import dev.staygone.ledger.SqliteDatabase;
import dev.staygone.spi.Problem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import javax.sql.DataSource;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteDataSource;

/**
 * A real SQLite ledger in memory, in which each transaction is one step. One connection is enough,
 * since no job loses its turn within a transaction.
 */
final class SimDatabase implements Database {
  /** Migrating takes longer than a whole run, so every run starts from a copy of one ledger. */
  private static final Blank BLANK = Blank.create();

  private final Scheduler scheduler;
  private final Locks locks;
  private final double failures;
  private final SQLiteDataSource memory = new SQLiteDataSource();
  private final Connection connection;
  private Runnable afterCommit = () -> {};

  @SuppressWarnings("ArrayRecordComponent") // It is never compared or changed.
  private record Blank(byte[] image, String key) {
    static Blank create() {
      try (Scratch folder = new Scratch()) {
        Path key = folder.path().resolve("key");
        var file = new SqliteDatabase(folder.path().resolve("ledger.db"));
        Ledger.open(file, key, new SimClock(), new Random(0)).close();
        try (Connection connection = file.dataSource().getConnection()) {
          execute(connection, "pragma journal_mode = delete");
          return new Blank(
              connection.unwrap(SQLiteConnection.class).serialize("main"), Files.readString(key));
        }
      } catch (SQLException | IOException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  SimDatabase(Scheduler scheduler) {
    this.scheduler = scheduler;
    this.locks = new SimLocks(scheduler);
    this.failures = scheduler.dice.rate(0.004);
    memory.setUrl("jdbc:sqlite::memory:");
    memory.getConfig().setGetGeneratedKeys(false);
    try {
      connection = KeptStatements.on(memory.getConnection());
      connection.unwrap(SQLiteConnection.class).deserialize("main", BLANK.image());
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  Ledger open(Path dataDir) {
    try {
      Path key = Files.writeString(dataDir.resolve("key"), BLANK.key());
      return Ledger.open(this, key, scheduler.clock, new Random(0));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** It runs on the job's thread, before any other job can. */
  void afterCommit(Runnable observer) {
    afterCommit = observer;
  }

  @Override
  public <T> T read(Function<Connection, T> work) {
    return transaction("reads the ledger", work);
  }

  @Override
  public <T> T write(Function<Connection, T> work) {
    T result = transaction("writes the ledger", work);
    if (scheduler.inJob()) {
      afterCommit.run();
    }
    return result;
  }

  private <T> T transaction(String what, Function<Connection, T> work) {
    scheduler.step(what);
    if (scheduler.inJob() && scheduler.fault(failures)) {
      scheduler.log("cannot reach the ledger");
      throw Problem.failed("The ledger is down.", "Run again.");
    }
    execute(connection, "begin");
    String end = "rollback";
    try {
      T result = work.apply(connection);
      end = "commit";
      return result;
    } catch (Problem problem) {
      if (problem.getCause() instanceof SQLException) {
        throw new AssertionError(problem.reason(), problem);
      }
      throw problem;
    } finally {
      execute(connection, end);
    }
  }

  /** Each table's cells as one text. It asks SQLite for the tables, so that none is forgotten. */
  Map<String, String> dump() {
    Map<String, String> tables = new TreeMap<>();
    for (String table : cells("select name from sqlite_schema where type = 'table'")) {
      tables.put(table, String.join(" ", cells("select * from " + table)));
    }
    return tables;
  }

  private List<String> cells(String query) {
    List<String> cells = new ArrayList<>();
    try (PreparedStatement statement = connection.prepareStatement(query);
        ResultSet rows = statement.executeQuery()) {
      int columns = rows.getMetaData().getColumnCount();
      while (rows.next()) {
        for (int column = 1; column <= columns; column++) {
          byte[] cell = rows.getBytes(column);
          cells.add(cell == null ? "" : new String(cell, ISO_8859_1));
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

  @Override
  public Dialect dialect() {
    return Dialect.SQLITE;
  }

  @Override
  public DataSource dataSource() {
    return memory;
  }

  @Override
  public Locks locks() {
    return locks;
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
