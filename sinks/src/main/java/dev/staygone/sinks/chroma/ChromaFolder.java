package dev.staygone.sinks.chroma;

import static java.util.Objects.requireNonNull;

import dev.staygone.kit.internal.sqlite.SqliteLibrary;
import dev.staygone.spi.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.sqlite.SQLiteConfig;

/**
 * Reads the SQLite file in a Chroma folder, and changes nothing. A reader keeps Chroma from
 * committing, so every read is one short transaction.
 *
 * @param path the folder, or the file itself
 */
record ChromaFolder(Path path) {
  static final String FILE = "chroma.sqlite3";

  private static final int BUSY_MILLIS = 60_000;
  private static final int WRITE_VERSION_OFFSET = 18;

  private static final String COLLECTIONS =
      """
      select d.tenant_id, d.name, c.name, c.id, s.id
      from collections c join databases d on d.id = c.database_id
        join segments s on s.collection = c.id and s.scope = 'METADATA'
      order by 1, 2, 3""";

  /** A collection, its UUID, and the UUID of the segment that holds its rows. */
  record Entry(CollectionName name, String id, String segment) {}

  interface Work<T> {
    T run(Connection connection) throws SQLException;
  }

  interface RowReader {
    void read(ResultSet row) throws SQLException;
  }

  Path folder() {
    return path.endsWith(FILE) ? requireNonNull(path.getParent()) : path;
  }

  Path file() {
    return folder().resolve(FILE);
  }

  List<Entry> collections() {
    return read(ChromaFolder::collections);
  }

  static List<Entry> collections(Connection connection) throws SQLException {
    List<Entry> entries = new ArrayList<>();
    query(
        connection,
        COLLECTIONS,
        List.of(),
        row ->
            entries.add(
                new Entry(
                    new CollectionName(row.getString(1), row.getString(2), row.getString(3)),
                    row.getString(4),
                    row.getString(5))));
    return entries;
  }

  Entry collection(CollectionName name) {
    return collections().stream()
        .filter(entry -> entry.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                Problem.failed(
                    "The Chroma folder %s has no collection '%s'.".formatted(folder(), name),
                    "Check the sink's path and collection."));
  }

  <T> T read(Work<T> work) {
    if (!Files.isRegularFile(file())) {
      throw Problem.failed(
          "There is no %s in %s.".formatted(FILE, folder()),
          "Check the sink's path. A relative path starts at the config file.");
    }
    SqliteLibrary.load();
    // Closing any handle of a file drops all of this process's locks on it, so reads take turns.
    synchronized (ChromaFolder.class) {
      try {
        return transaction(work);
      } catch (SQLException | IOException e) {
        throw Problem.failed(
            "%s cannot be read as Chroma's database: %s."
                .formatted(
                    file(), e instanceof SQLException ? e.getMessage() : "it could not be opened"),
            "Check its permissions. If Chroma crashed or is older than 0.5, open the folder once with a current Chroma.",
            e);
      }
    }
  }

  private <T> T transaction(Work<T> work) throws SQLException, IOException {
    FileTime modified = Files.getLastModifiedTime(file());
    boolean unlocked = isIdleInWalMode();
    SQLiteConfig config = new SQLiteConfig();
    config.setReadOnly(true);
    config.setBusyTimeout(BUSY_MILLIS);
    try (Connection connection =
        config.createConnection(
            "jdbc:sqlite:" + file().toUri() + (unlocked ? "?immutable=1" : ""))) {
      connection.setAutoCommit(false);
      T result = work.run(connection);
      if (unlocked && !modified.equals(Files.getLastModifiedTime(file()))) {
        throw Problem.failed(file() + " changed while it was read.", "Run the command again.");
      }
      return result;
    }
  }

  /** Even a read-only connection to such a file would create two files beside it. */
  private boolean isIdleInWalMode() throws IOException {
    try (InputStream in = Files.newInputStream(file())) {
      byte[] header = in.readNBytes(WRITE_VERSION_OFFSET + 1);
      return header.length > WRITE_VERSION_OFFSET
          && header[WRITE_VERSION_OFFSET] == 2
          && Files.notExists(folder().resolve(FILE + "-wal"));
    }
  }

  static void query(Connection connection, String sql, List<?> values, RowReader reader)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < values.size(); i++) {
        statement.setObject(i + 1, values.get(i));
      }
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          reader.read(rows);
        }
      }
    }
  }

  static long number(Connection connection, String sql, Object... values) throws SQLException {
    long[] number = {0};
    query(connection, sql, List.of(values), row -> number[0] = row.getLong(1));
    return number[0];
  }
}
