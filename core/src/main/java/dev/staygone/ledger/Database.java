package dev.staygone.ledger;

import dev.staygone.spi.Problem;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.function.Function;
import javax.sql.DataSource;

/** Where a ledger is stored. */
public interface Database extends AutoCloseable {
  /** Takes {@code jdbc:sqlite:FILE}, or else a {@link PostgresUrl}. */
  static Database at(String url) {
    if (!url.startsWith("jdbc:sqlite:")) {
      return new PostgresDatabase(url);
    }
    String file = url.substring("jdbc:sqlite:".length());
    if (file.isEmpty() || file.startsWith(":") || file.startsWith("file:") || file.contains("?")) {
      throw Problem.badInput(
          "A SQLite ledger is a file, and its URL takes a plain path with no parameters.",
          "Write it as jdbc:sqlite:data/shop.db.");
    }
    return new SqliteDatabase(Path.of(file));
  }

  Dialect dialect();

  /** Runs work in a transaction that sees one state of the database. */
  <T> T read(Function<Connection, T> work);

  /** The same, where the ledger's tables may not be there yet. */
  default <T> T inspect(Function<Connection, T> work) {
    return read(work);
  }

  /** Runs work in a transaction that is durable on return, and rolled back if the work throws. */
  <T> T write(Function<Connection, T> work);

  /** Connections for migrations. */
  DataSource dataSource();

  Locks locks();

  @Override
  void close();
}
