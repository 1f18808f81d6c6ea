package dev.staygone.sinks.sql;

import dev.staygone.sinks.metadata.StoredFields;
import dev.staygone.sinks.sql.SinkDatabase.Access;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Readers;
import dev.staygone.spi.Sink;
import dev.staygone.spi.VectorSpace;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Reads one of our own tables back for an audit. */
record TableInventory(SinkTables tables) implements Sink.FullInventory {
  @Override
  public void scan(String source, Consumer<Sink.Stored> records, Consumer<Sink.Chunk> chunks) {
    AtomicBoolean strays = new AtomicBoolean();
    tables
        .database()
        .transaction(
            Access.READ,
            connection -> {
              revisions(connection, source)
                  .forEach(
                      connection,
                      row -> {
                        Optional<Hash> key = Hash.parse(row.getString(1));
                        strays.compareAndSet(false, key.isEmpty());
                        if (key.isPresent()) {
                          records.accept(
                              new Sink.Stored(
                                  key.get(), row.getString(2), row.getLong(3), row.getBoolean(4)));
                        }
                      });
              SqlFragment.of(
                      "select record_key, chunk, text, title, readers, %s from %s where source = %s",
                      fields(connection), tables.chunks(), source)
                  .forEach(
                      connection,
                      row -> {
                        Optional<Hash> key = Hash.parse(row.getString(1));
                        if (key.isPresent()) {
                          chunks.accept(chunk(key.get(), row));
                        }
                      });
              return true;
            });
    // Thrown after the scan, so that a stray row does not hide the other faults.
    if (strays.get()) {
      throw Problem.failed(
          tables.subject() + " has a row that Staygone did not write.",
          "Delete the rows whose record_key is not 32 hexadecimal digits, then audit again.");
    }
  }

  private SqlFragment fields(Connection connection) throws SQLException {
    return tables.database().columns(connection, tables.name()).containsKey(CitationColumns.FIELDS)
        ? SqlFragment.name(CitationColumns.FIELDS)
        : SqlFragment.of("null");
  }

  private SqlFragment revisions(Connection connection, String source) throws SQLException {
    VectorSpace space = tables.space();
    SqlFragment usable =
        space == null || !tables.database().columns(connection, tables.name()).containsKey("model")
            ? SqlFragment.of("true")
            : SqlFragment.of("model = %s", space.model());
    return SqlFragment.of(
        """
        select record_key, min(record_id), min(revision),
          count(*) filter (where %s) = max(chunk_count) and min(revision) = max(revision)
        from %s where source = %s group by record_key
        union all select record_key, record_id, revision, true from %s where source = %s""",
        usable, tables.chunks(), source, tables.fences(), source);
  }

  private Sink.Chunk chunk(Hash key, ResultSet row) throws SQLException {
    Optional<Readers> readers =
        row.getObject(5) == null
            ? Optional.of(Readers.EVERYONE)
            : tables.database().principals(row, 5).map(Readers::new);
    return readers.isEmpty()
        ? Sink.Chunk.malformed(key)
        : new Sink.Chunk(
            key,
            row.getInt(2),
            row.getString(3),
            row.getString(4),
            readers.get(),
            StoredFields.read(row.getString(6)));
  }
}
