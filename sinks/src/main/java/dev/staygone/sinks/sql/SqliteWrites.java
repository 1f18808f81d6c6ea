package dev.staygone.sinks.sql;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.staygone.spi.Sink;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Writes one batch to SQLite, inside a transaction that holds the write lock. */
final class SqliteWrites {
  private SqliteWrites() {}

  static void write(Connection connection, Mirror mirror, List<Sink.Change> changes)
      throws SQLException {
    List<Sink.Change> accepted = passFences(connection, mirror, changes);
    try (PreparedStatement delete =
            Sql.of("delete from %s where record_key = ?", mirror.chunks()).prepare(connection);
        PreparedStatement insert =
            Sql.of(
                    "insert into %s (%s) values (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    mirror.chunks(), mirror.columnList())
                .prepare(connection)) {
      for (Sink.Change change : accepted) {
        String key = change.key().toString();
        delete.setString(1, key);
        delete.addBatch();
        if (change instanceof Sink.Put put) {
          addChunks(insert, key, put.revision());
        }
      }
      delete.executeBatch();
      insert.executeBatch();
    }
  }

  private static List<Sink.Change> passFences(
      Connection connection, Mirror mirror, List<Sink.Change> changes) throws SQLException {
    Sql raise =
        Sql.of(
            """
            insert into %s as f values (?, ?, ?, ?, ?) on conflict (record_key) do update
            set fence = excluded.fence, source = excluded.source,
              record_id = excluded.record_id, revision = excluded.revision
            where f.fence <= excluded.fence""",
            mirror.fences());
    try (PreparedStatement statement = raise.prepare(connection)) {
      for (Sink.Change change : changes) {
        Optional<Sink.Revision> empty = Mirror.emptyRevision(change);
        statement.setString(1, change.key().toString());
        statement.setLong(2, change.fence());
        statement.setString(3, empty.map(Sink.Revision::source).orElse(null));
        statement.setString(4, empty.map(Sink.Revision::id).orElse(null));
        statement.setObject(5, empty.map(Sink.Revision::number).orElse(null));
        statement.addBatch();
      }
      int[] written = statement.executeBatch();
      return IntStream.range(0, changes.size())
          .filter(i -> written[i] > 0)
          .mapToObj(changes::get)
          .toList();
    }
  }

  private static void addChunks(PreparedStatement insert, String key, Sink.Revision revision)
      throws SQLException {
    List<String> principals = revision.readers().principals();
    String readers =
        principals == null
            ? null
            : principals.stream().map(SqliteWrites::quote).collect(joining(",", "[", "]"));
    for (int i = 0; i < revision.chunks().size(); i++) {
      insert.setString(1, key);
      insert.setInt(2, i);
      insert.setInt(3, revision.chunks().size());
      insert.setString(4, revision.source());
      insert.setString(5, revision.id());
      insert.setLong(6, revision.number());
      insert.setString(7, revision.title());
      insert.setString(8, revision.chunks().get(i));
      insert.setString(9, readers);
      insert.addBatch();
    }
  }

  private static String quote(String text) {
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }
}
