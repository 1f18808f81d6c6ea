package dev.staygone.sinks.sql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/**
 * A number about the whole store. It is a row among the fences, under a key that sorts after every
 * record's.
 */
enum Note {
  /** The highest batch that was written. */
  BATCH("~batch"),
  /** What tells the table from a copy of it. */
  HOME("~home");

  private final String key;

  Note(String key) {
    this.key = key;
  }

  Optional<Long> read(Connection connection, Mirror mirror) throws SQLException {
    return Sql.of("select fence from %s where record_key = %s", mirror.fences(), key)
        .first(connection)
        .map(Long::valueOf);
  }

  void raise(Connection connection, Mirror mirror, long number) throws SQLException {
    Sql.of(
            "insert into %s as f (record_key, fence) values (%s, %s) on conflict (record_key) do update set fence = excluded.fence where f.fence < excluded.fence",
            mirror.fences(), key, number)
        .run(connection);
  }

  void remove(Connection connection, Mirror mirror) throws SQLException {
    Sql.of("delete from %s where record_key = %s", mirror.fences(), key).run(connection);
  }
}
