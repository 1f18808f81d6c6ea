package dev.staygone.sinks.sql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/**
 * A number about the whole store. It is a row among the fences, under a key that sorts after every
 * record's.
 */
enum StoreMetadata {
  /** The highest batch that was written. */
  BATCH("~batch"),
  /** Identifies this very table, so that a restored copy of it can be told apart. */
  HOME("~home");

  private final String key;

  StoreMetadata(String key) {
    this.key = key;
  }

  Optional<Long> read(Connection connection, SinkTables tables) throws SQLException {
    return SqlFragment.of("select fence from %s where record_key = %s", tables.fences(), key)
        .first(connection)
        .map(Long::valueOf);
  }

  void raise(Connection connection, SinkTables tables, long number) throws SQLException {
    SqlFragment.of(
            "insert into %s as f (record_key, fence) values (%s, %s) on conflict (record_key) do update set fence = excluded.fence where f.fence < excluded.fence",
            tables.fences(), key, number)
        .run(connection);
  }

  void remove(Connection connection, SinkTables tables) throws SQLException {
    SqlFragment.of("delete from %s where record_key = %s", tables.fences(), key).run(connection);
  }
}
