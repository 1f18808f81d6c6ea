package dev.staygone.sinks.sql;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.staygone.spi.Sink;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Writes one batch to SQLite, inside a transaction that holds the write lock. */
final class SqliteWrites {
  private SqliteWrites() {}

  static void write(Connection connection, Mirror mirror, List<Sink.Change> changes)
      throws SQLException {
    List<Sink.Change> accepted = passFences(connection, mirror, changes);
    Sql.of(
            "delete from %s where record_key in (select key from json_each(%s))",
            mirror.chunks(), fencesOf(accepted))
        .run(connection);
    try (PreparedStatement name =
            Sql.of(
                    "update %s set source = ?, record_id = ?, revision = ? where record_key = ?",
                    mirror.fences())
                .prepare(connection);
        PreparedStatement insert =
            Sql.of(
                    "insert into %s (%s) values (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    mirror.chunks(), mirror.columnList())
                .prepare(connection)) {
      for (Sink.Change change : accepted) {
        Sink.Revision empty = Mirror.emptyRevision(change).orElse(null);
        if (empty != null) {
          name.setString(1, empty.source());
          name.setString(2, empty.id());
          name.setLong(3, empty.number());
          name.setString(4, change.key().toString());
          name.addBatch();
        } else if (change instanceof Sink.Put put) {
          addChunks(insert, put.key().toString(), put.revision());
        }
      }
      name.executeBatch();
      insert.executeBatch();
    }
  }

  private static List<Sink.Change> passFences(
      Connection connection, Mirror mirror, List<Sink.Change> changes) throws SQLException {
    String fences = fencesOf(changes);
    int raised;
    try (PreparedStatement raise =
        Sql.of(
                """
      insert into %s as f (record_key, fence) select key, value from json_each(%s) where true
      on conflict (record_key) do update set fence = excluded.fence, source = null, record_id = null, revision = null
      where f.fence <= excluded.fence""",
                mirror.fences(), fences)
            .prepare(connection)) {
      raised = raise.executeUpdate();
    }
    if (raised == changes.size()) {
      return changes;
    }
    Set<String> stale = new HashSet<>();
    Sql.of(
            "select j.key from json_each(%s) j cross join %s f where f.record_key = j.key and f.fence > j.value",
            fences, mirror.fences())
        .forEach(connection, row -> stale.add(row.getString(1)));
    return changes.stream().filter(change -> !stale.contains(change.key().toString())).toList();
  }

  /** Each key's fence, as one JSON object. A statement for each would cost as much as the rows. */
  private static String fencesOf(List<Sink.Change> changes) {
    return changes.stream()
        .map(change -> "\"" + change.key() + "\":" + change.fence())
        .collect(joining(",", "{", "}"));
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
