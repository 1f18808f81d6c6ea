package dev.staygone.sinks.sql;

import dev.staygone.spi.Embedder;
import dev.staygone.spi.Sink;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Writes one batch to PostgreSQL. Raising a fence locks its row until the commit. */
final class PostgresWrites {
  private PostgresWrites() {}

  static void write(Connection connection, Mirror mirror, List<Sink.Change> changes)
      throws SQLException {
    Set<String> accepted = passFences(connection, mirror, changes);
    // With no statistics yet the planner would scan the table, and a load would be quadratic.
    Sql.of("set local enable_seqscan = off").run(connection);
    Sql.of(
            "delete from %s where record_key = any(%s::text[])",
            mirror.chunks(), accepted.toArray(String[]::new))
        .run(connection);
    String statement =
        Sql.of("copy %s (%s) from stdin (format binary)", mirror.chunks(), mirror.columnList())
            .text();
    CopyIn copy = connection.unwrap(PGConnection.class).getCopyAPI().copyIn(statement);
    try {
      BinaryCopy rows = new BinaryCopy(copy);
      for (Sink.Change change : changes) {
        String key = change.key().toString();
        if (change instanceof Sink.Put put && accepted.contains(key)) {
          addChunks(rows, mirror, key, put.revision());
        }
      }
      rows.end();
    } catch (RuntimeException e) {
      // A rollback would wait for the copy for ever.
      copy.cancelCopy();
      throw e;
    }
  }

  private static Set<String> passFences(
      Connection connection, Mirror mirror, List<Sink.Change> changes) throws SQLException {
    String[] keys = new String[changes.size()];
    long[] fences = new long[keys.length];
    String[] sources = new String[keys.length];
    String[] ids = new String[keys.length];
    Long[] revisions = new Long[keys.length];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = changes.get(i).key().toString();
      fences[i] = changes.get(i).fence();
      Sink.Revision empty = Mirror.emptyRevision(changes.get(i)).orElse(null);
      if (empty != null) {
        sources[i] = empty.source();
        ids[i] = empty.id();
        revisions[i] = empty.number();
      }
    }
    Set<String> accepted = new LinkedHashSet<>();
    Sql.of(
            """
            insert into %s as f
            select * from unnest(%s::text[], %s::bigint[], %s::text[], %s::text[], %s::bigint[])
            on conflict (record_key) do update
            set fence = excluded.fence, source = excluded.source,
              record_id = excluded.record_id, revision = excluded.revision
            where f.fence <= excluded.fence returning record_key""",
            mirror.fences(), keys, fences, sources, ids, revisions)
        .forEach(connection, row -> accepted.add(row.getString(1)));
    return accepted;
  }

  private static void addChunks(BinaryCopy rows, Mirror mirror, String key, Sink.Revision revision)
      throws SQLException {
    List<String> principals = revision.readers().principals();
    // Altered, such a name could become someone else's.
    List<String> readers =
        principals == null ? null : principals.stream().filter(p -> p.indexOf(0) < 0).toList();
    Embedder.Space space = mirror.space();
    int columns = mirror.columns().size();
    for (int i = 0; i < revision.chunks().size(); i++) {
      rows.beginRow(columns);
      rows.text(key);
      rows.integer(i);
      rows.integer(revision.chunks().size());
      rows.text(revision.source());
      rows.text(revision.id());
      rows.bigint(revision.number());
      rows.text(revision.title());
      rows.text(revision.chunks().get(i));
      rows.texts(readers);
      if (space != null) {
        rows.text(space.model());
        rows.vector(revision.vectors().get(i));
      }
    }
  }
}
