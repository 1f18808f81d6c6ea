package dev.staygone.sinks.sql;

import dev.staygone.sinks.sql.SinkDatabase.Access;
import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Hash;
import dev.staygone.spi.PostgresTable;
import dev.staygone.spi.Sink;
import dev.staygone.spi.VectorSpace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ObjLongConsumer;

/** One row for each chunk. A batch is one transaction, which also compares the fences. */
record TableSink(SinkTables tables, Path dataDir) implements Sink {
  @Override
  public String claim(String ledgerId) {
    return tables
        .database()
        .transaction(
            Access.CREATE, connection -> new TableClaim(tables, connection).make(ledgerId));
  }

  @Override
  public Set<Hash> apply(List<Change> changes) {
    return write(changes, 0);
  }

  /** A batch without a number has 0. */
  private Set<Hash> write(List<Change> changes, long batch) {
    Set<Hash> failed = new HashSet<>();
    List<Change> sound = new ArrayList<>();
    for (Change change : changes) {
      // One vector that the server refuses would fail the deletions in its batch too.
      if (change instanceof Put put && !hasSoundVectors(put.revision())) {
        failed.add(change.key());
      } else {
        sound.add(change);
      }
    }
    // Two writers that lock rows in one order cannot deadlock.
    sound.sort(Comparator.comparing(Change::key));
    return tables
        .database()
        .transaction(
            Access.WRITE,
            connection -> {
              if (sound.stream().anyMatch(Put.class::isInstance)) {
                CitationColumns.add(connection, tables);
              }
              tables.database().write(connection, tables, sound);
              if (batch > 0) {
                StoreMetadata.BATCH.raise(connection, tables, batch);
              }
              return failed;
            });
  }

  private boolean hasSoundVectors(Revision revision) {
    VectorSpace space = tables.space();
    return space == null
        || (revision.vectors().size() == revision.chunks().size()
            && revision.vectors().stream()
                .allMatch(vector -> vector.length == space.dimensions() && isFinite(vector)));
  }

  private static boolean isFinite(float[] vector) {
    for (float part : vector) {
      if (!Float.isFinite(part)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public boolean isLocal() {
    return tables.database() instanceof SqliteFile;
  }

  @Override
  public boolean takesVectors() {
    return tables.space() != null;
  }

  @Override
  public Optional<Inventory> inventory() {
    return Optional.of(new TableInventory(tables));
  }

  @Override
  public Optional<Location> location() {
    return Optional.of(tables.database().locate(tables.name(), dataDir));
  }

  @Override
  public Optional<BatchMarks> batchMarks() {
    return Optional.of(new TableMarks());
  }

  private final class TableMarks implements BatchMarks {
    @Override
    public long latest() {
      return tables
          .database()
          .transaction(
              Access.READ, connection -> StoreMetadata.BATCH.read(connection, tables).orElse(0L));
    }

    @Override
    public Set<Hash> apply(List<Change> changes, long batch) {
      return write(changes, batch);
    }

    @Override
    public void fences(ObjLongConsumer<Hash> fences) {
      tables
          .database()
          .transaction(
              Access.READ,
              connection -> {
                SqlFragment.of("select record_key, fence from %s", tables.fences())
                    .forEach(
                        connection,
                        row -> {
                          long fence = row.getLong(2);
                          Hash.parse(row.getString(1)).ifPresent(key -> fences.accept(key, fence));
                        });
                return true;
              });
    }
  }

  @Override
  public Optional<ErasableCopy> erasableCopy() {
    return Optional.of(new TableErasure(tables));
  }

  @Override
  public Optional<Ownership> ownership() {
    return Optional.of(
        () ->
            tables.database() instanceof SqliteFile file && Files.notExists(file.path())
                ? Optional.empty()
                : tables
                    .database()
                    .transaction(
                        Access.READ, connection -> new TableClaim(tables, connection).inspect()));
  }

  @Override
  public Optional<PostgresTable> postgresTable() {
    return tables.database() instanceof PostgresServer server
        ? Optional.of(new GuardableChunks(server, tables))
        : Optional.empty();
  }

  @Override
  public void close() {
    tables.database().close();
  }
}
