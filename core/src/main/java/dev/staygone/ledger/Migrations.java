package dev.staygone.ledger;

import dev.staygone.spi.Problem;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;

/** Brings a ledger's schema up to date, and refuses one from the future. */
final class Migrations {
  /** The last file in {@code migrations}. */
  static final int LATEST = 2;

  static final String HISTORY = "staygone_schema";

  private Migrations() {}

  /** Call it while holding the set-up lock: Flyway cannot lock SQLite. */
  static void apply(Database database) {
    long found = database.read(connection -> versionOf(connection, database.dialect()));
    requireKnown(found);
    if (found < LATEST) {
      migrate(database);
    }
  }

  static boolean isSetUp(Database database) {
    return database.read(connection -> versionOf(connection, database.dialect())) > 0;
  }

  static void requireKnown(long version) {
    if (version > LATEST) {
      throw Problem.badInput(
          "The ledger has schema version %d, and this Staygone knows only up to %d. It was left as it is."
              .formatted(version, LATEST),
          "Upgrade Staygone to the version that wrote the ledger, or a later one.");
    }
  }

  static long version(Sql sql) {
    return sql.number("select max(cast(version as integer)) from " + HISTORY + " where success");
  }

  private static long versionOf(Connection connection, Dialect dialect) {
    try (Sql sql = new Sql(connection, dialect);
        ResultSet table =
            connection.getMetaData().getTables(null, connection.getSchema(), HISTORY, null)) {
      return table.next() ? version(sql) : 0;
    } catch (SQLException e) {
      throw Sql.failure(e);
    }
  }

  private static void migrate(Database database) {
    try {
      if (database.dialect() == Dialect.SQLITE) {
        // The mode is stored in the file. It lets readers run beside a writer.
        try (Connection connection = database.dataSource().getConnection();
            Statement statement = connection.createStatement()) {
          requireUtf8(statement);
          statement.execute("pragma journal_mode = wal");
        }
      }
      Flyway.configure(Migrations.class.getClassLoader())
          .dataSource(database.dataSource())
          .table(HISTORY)
          .locations("classpath:dev/staygone/ledger/migrations")
          .placeholders(database.dialect().placeholders())
          // The ledger may share a database with an application's own tables.
          .baselineOnMigrate(true)
          .baselineVersion("0")
          .load()
          .migrate();
    } catch (FlywayException | SQLException e) {
      throw Sql.failure(e);
    }
  }

  /** {@link Row} reads text as bytes, which are in the file's encoding. */
  private static void requireUtf8(Statement statement) throws SQLException {
    try (ResultSet encoding = statement.executeQuery("pragma encoding")) {
      if (encoding.next() && !encoding.getString(1).equals("UTF-8")) {
        throw Problem.badInput(
            "The SQLite file keeps its text in %s, and a ledger needs UTF-8. It was left as it is."
                .formatted(encoding.getString(1)),
            "Give the ledger a file of its own, or dump this one into a new file.");
      }
    }
  }
}
