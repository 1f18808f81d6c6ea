package dev.staygone.ledger;

import dev.staygone.spi.Copy;
import dev.staygone.spi.SqliteVacuum;
import dev.staygone.spi.postgres.FileRewrite;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Work on the database as a whole, outside any transaction. */
public final class Storage {
  private static final int LONGEST_WAIT_MILLIS = 10_000;

  private final Database database;

  Storage(Database database) {
    this.database = database;
  }

  /** Whether the ledger is a file of ours, so that its bytes can be vouched for. */
  public boolean isLocal() {
    return database.dialect() == Dialect.SQLITE;
  }

  /**
   * Gets rid of the bytes of deleted rows, and says how far that went. SQLite's secure_delete is
   * not enough: a page that was split keeps stale copies of the rows that moved.
   */
  public Copy.ReadBack rewrite() {
    if (!isLocal()) {
      try {
        // Readers lock this table before they take their snapshots. A library's transaction with an
        // older one fails on its rows.
        return FileRewrite.run(
            database.dataSource(),
            RecordTraces.erasedTables(),
            "lock table staygone_source; update staygone_source set counter = counter");
      } catch (SQLException e) {
        throw Sql.failure(e);
      }
    }
    run(
        statement -> {
          SqliteVacuum.run(statement);
          return true;
        });
    return truncateLog()
        ? Copy.ReadBack.clean(
            Copy.Check.BYTES,
            "The file was then rewritten from its rows, and its write-ahead log was emptied.",
            Copy.FREED_BLOCKS)
        : Copy.ReadBack.pending(
            "A long read of the ledger, such as a backup, keeps its write-ahead log from being emptied.");
  }

  /** Empties SQLite's write-ahead log. Returns false if a reader still needs some of it. */
  public boolean truncateLog() {
    return run(
        statement -> {
          // Writers wait for as long as this does.
          statement.execute("pragma busy_timeout = " + LONGEST_WAIT_MILLIS);
          try (ResultSet result = statement.executeQuery("pragma wal_checkpoint(truncate)")) {
            return result.next() && result.getInt(1) == 0;
          }
        });
  }

  /**
   * Writes the rows as they are at one moment, and nothing that lies beneath them, into an empty
   * file.
   */
  void copyInto(Path file, String mark) {
    run(
        statement -> {
          try (PreparedStatement copy =
              statement.getConnection().prepareStatement("vacuum into ?")) {
            copy.setString(1, file.toString());
            return copy.execute();
          }
        });
    try (Connection copy = DriverManager.getConnection("jdbc:sqlite:" + file.toUri());
        Sql sql = new Sql(copy, Dialect.SQLITE)) {
      sql.update("update staygone_ledger set backup_mark = ?", mark);
      // The copy forgets the mode that lets readers run beside a writer.
      sql.first("pragma journal_mode = wal", Row::text);
    } catch (SQLException e) {
      throw Sql.failure(e);
    }
  }

  private interface Work {
    boolean on(Statement statement) throws SQLException;
  }

  private boolean run(Work work) {
    try (Connection connection = database.dataSource().getConnection();
        Statement statement = connection.createStatement()) {
      return work.on(statement);
    } catch (SQLException e) {
      throw Sql.failure(e);
    }
  }
}
