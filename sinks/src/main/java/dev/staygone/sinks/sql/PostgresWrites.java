package dev.staygone.sinks.sql;

import dev.staygone.sinks.metadata.StoredFields;
import dev.staygone.spi.ChunkPlace;
import dev.staygone.spi.Sink;
import dev.staygone.spi.VectorSpace;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.postgresql.util.PSQLState;

/** Writes one batch to PostgreSQL. Raising a fence locks its row until the commit. */
final class PostgresWrites {
  /** Below this, trying to copy the fences would cost more round trips than it saves. */
  private static final int FEWEST_TO_COPY = 200;

  private PostgresWrites() {}

  static void write(Connection connection, SinkTables tables, List<Sink.Change> changes)
      throws SQLException {
    // With no statistics yet the planner would scan the table, and a load would be quadratic.
    SqlFragment.of(
            "set local enable_seqscan = off; set local " + GuardableChunks.DELIVERY + " = on")
        .run(connection);
    boolean large = changes.size() >= FEWEST_TO_COPY;
    List<Sink.Change> accepted =
        large && copyFences(connection, tables, changes)
            ? changes
            : passFences(connection, tables, changes);
    if (!large || !SinkTables.isVacant(connection, tables.chunks(), accepted)) {
      tables.deleteChunks(
          connection,
          SqlFragment.of(
              "= any(%s::text[])",
              (Object)
                  accepted.stream().map(change -> change.key().toString()).toArray(String[]::new)));
    }
    if (accepted.stream().noneMatch(Sink.Put.class::isInstance)) {
      // A table that lacks the vectors' columns still takes removals.
      return;
    }
    int columns = tables.columns().size();
    BinaryCopy.into(
        connection,
        SqlFragment.of("%s (%s)", tables.chunks(), tables.columnList()),
        rows -> {
          for (Sink.Change change : accepted) {
            if (change instanceof Sink.Put put) {
              addChunks(rows, tables, columns, put.key().toString(), put.revision());
            }
          }
        });
  }

  /**
   * Inserts the fences with COPY, at a third of the cost, if none of the keys has one yet.
   * Otherwise does nothing.
   */
  private static boolean copyFences(
      Connection connection, SinkTables tables, List<Sink.Change> changes) throws SQLException {
    if (changes.stream().anyMatch(change -> SinkTables.emptyRevision(change).isPresent())
        || !SinkTables.isVacant(connection, tables.fences(), changes)) {
      return false;
    }
    Savepoint before = connection.setSavepoint();
    try {
      BinaryCopy.into(
          connection,
          SqlFragment.of("%s (record_key, fence)", tables.fences()),
          rows -> {
            for (Sink.Change change : changes) {
              rows.beginRow(2);
              rows.text(change.key().toString());
              rows.bigint(change.fence());
            }
          });
      return true;
    } catch (SQLException e) {
      if (!PSQLState.UNIQUE_VIOLATION.getState().equals(e.getSQLState())) {
        throw e;
      }
      // Another writer inserted one of these keys meanwhile.
      connection.rollback(before);
      return false;
    }
  }

  private static List<Sink.Change> passFences(
      Connection connection, SinkTables tables, List<Sink.Change> changes) throws SQLException {
    String[] keys = new String[changes.size()];
    long[] fences = new long[keys.length];
    String[] sources = new String[keys.length];
    String[] ids = new String[keys.length];
    Long[] revisions = new Long[keys.length];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = changes.get(i).key().toString();
      fences[i] = changes.get(i).fence();
      Sink.Revision empty = SinkTables.emptyRevision(changes.get(i)).orElse(null);
      if (empty != null) {
        sources[i] = empty.source();
        ids[i] = empty.id();
        revisions[i] = empty.number();
      }
    }
    Set<String> accepted = new HashSet<>();
    SqlFragment.of(
            """
            insert into %s as f
            select * from unnest(%s::text[], %s::bigint[], %s::text[], %s::text[], %s::bigint[])
            on conflict (record_key) do update
            set fence = excluded.fence, source = excluded.source,
              record_id = excluded.record_id, revision = excluded.revision
            where f.fence <= excluded.fence returning record_key""",
            tables.fences(), keys, fences, sources, ids, revisions)
        .forEach(connection, row -> accepted.add(row.getString(1)));
    return changes.stream().filter(change -> accepted.contains(change.key().toString())).toList();
  }

  private static void addChunks(
      BinaryCopy rows, SinkTables tables, int columns, String key, Sink.Revision revision)
      throws SQLException {
    List<String> principals = revision.readers().principals();
    // Drop a name that cannot be stored exactly: an altered one could match another principal.
    List<String> readers =
        principals == null ? null : principals.stream().filter(p -> p.indexOf(0) < 0).toList();
    VectorSpace space = tables.space();
    String fields = StoredFields.json(revision.shortFields());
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
      rows.json(fields);
      ChunkPlace place = revision.placeOf(i);
      rows.texts(place.headings().isEmpty() ? null : place.headings());
      if (place.page() == 0) {
        rows.absent();
      } else {
        rows.integer(place.page());
      }
      if (space != null) {
        rows.text(space.model());
        rows.vector(revision.vectors().get(i));
      }
    }
  }
}
