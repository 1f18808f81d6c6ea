package dev.staygone.sinks.sql;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.staygone.sinks.metadata.StoredFields;
import dev.staygone.spi.ChunkPlace;
import dev.staygone.spi.Sink;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes one batch to SQLite, inside a transaction that holds the write lock. */
final class SqliteWrites {
  /** Rows in one statement, since running one costs about as much as storing a row. */
  private static final int GROUP = 50;

  private SqliteWrites() {}

  static void write(Connection connection, SinkTables tables, List<Sink.Change> changes)
      throws SQLException {
    List<Sink.Change> accepted = passFences(connection, tables, changes);
    if (!SinkTables.isVacant(connection, tables.chunks(), accepted)) {
      tables.deleteChunks(
          connection, SqlFragment.of("in (select key from json_each(%s))", fencesOf(accepted)));
    }
    List<@Nullable Object[]> rows = new ArrayList<>(accepted.size());
    try (PreparedStatement name =
        SqlFragment.of(
                "update %s set source = ?, record_id = ?, revision = ? where record_key = ?",
                tables.fences())
            .prepare(connection)) {
      for (Sink.Change change : accepted) {
        Sink.Revision empty = SinkTables.emptyRevision(change).orElse(null);
        if (empty != null) {
          name.setString(1, empty.source());
          name.setString(2, empty.id());
          name.setLong(3, empty.number());
          name.setString(4, change.key().toString());
          name.addBatch();
        } else if (change instanceof Sink.Put put) {
          addChunks(rows, put.key().toString(), put.revision());
        }
      }
      name.executeBatch();
    }
    int whole = rows.size() - rows.size() % GROUP;
    insert(connection, tables, rows.subList(0, whole), GROUP);
    insert(connection, tables, rows.subList(whole, rows.size()), rows.size() - whole);
  }

  private static void insert(
      Connection connection, SinkTables tables, List<@Nullable Object[]> rows, int group)
      throws SQLException {
    if (rows.isEmpty()) {
      return;
    }
    // Any failure ends the transaction, so SQLite need not keep what would undo one statement.
    SqlFragment statement =
        SqlFragment.of(
            "insert or fail into %s (%s) values %s",
            tables.chunks(),
            tables.columnList(),
            SqlFragment.join(
                ", ",
                Collections.nCopies(
                    group, SqlFragment.of("(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"))));
    try (PreparedStatement insert = statement.prepare(connection)) {
      for (int from = 0; from < rows.size(); from += group) {
        int parameter = 0;
        for (@Nullable Object[] row : rows.subList(from, from + group)) {
          for (Object value : row) {
            insert.setObject(++parameter, value);
          }
        }
        insert.executeUpdate();
      }
    }
  }

  private static List<Sink.Change> passFences(
      Connection connection, SinkTables tables, List<Sink.Change> changes) throws SQLException {
    String fences = fencesOf(changes);
    int raised;
    try (PreparedStatement raise =
        SqlFragment.of(
                """
      insert or fail into %s as f (record_key, fence) select key, value from json_each(%s) where true
      on conflict (record_key) do update set fence = excluded.fence, source = null, record_id = null, revision = null
      where f.fence <= excluded.fence""",
                tables.fences(), fences)
            .prepare(connection)) {
      raised = raise.executeUpdate();
    }
    if (raised == changes.size()) {
      return changes;
    }
    Set<String> stale = new HashSet<>();
    SqlFragment.of(
            "select j.key from json_each(%s) j cross join %s f where f.record_key = j.key and f.fence > j.value",
            fences, tables.fences())
        .forEach(connection, row -> stale.add(row.getString(1)));
    return changes.stream().filter(change -> !stale.contains(change.key().toString())).toList();
  }

  /** Each key's fence, as one JSON object. A statement for each would cost as much as the rows. */
  private static String fencesOf(List<Sink.Change> changes) {
    StringBuilder json = new StringBuilder("{");
    for (Sink.Change change : changes) {
      json.append(json.length() > 1 ? ",\"" : "\"")
          .append(change.key())
          .append("\":")
          .append(change.fence());
    }
    return json.append('}').toString();
  }

  private static void addChunks(List<@Nullable Object[]> rows, String key, Sink.Revision revision) {
    List<String> principals = revision.readers().principals();
    String readers = principals == null ? null : array(principals);
    String fields = StoredFields.json(revision.shortFields());
    List<String> chunks = revision.chunks();
    for (int i = 0; i < chunks.size(); i++) {
      ChunkPlace place = revision.placeOf(i);
      rows.add(
          new @Nullable Object[] {
            key,
            i,
            chunks.size(),
            revision.source(),
            revision.id(),
            revision.number(),
            revision.title(),
            chunks.get(i),
            readers,
            fields,
            place.headings().isEmpty() ? null : array(place.headings()),
            place.page() == 0 ? null : place.page()
          });
    }
  }

  private static String array(List<String> texts) {
    return texts.stream().map(SqliteWrites::quote).collect(joining(",", "[", "]"));
  }

  private static String quote(String text) {
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }
}
