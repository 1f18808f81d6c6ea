package dev.staygone.sinks.sql;

import dev.staygone.sinks.sql.Database.Access;
import dev.staygone.spi.Copy;
import dev.staygone.spi.Embedder;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Sink;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** One row for each chunk. A batch is one transaction, which also compares the fences. */
record TableSink(Mirror mirror) implements Sink {
  @Override
  public String claim(String ledgerId) {
    return mirror
        .database()
        .transaction(Access.CREATE, connection -> new Claim(mirror, connection).make(ledgerId));
  }

  @Override
  public Set<Hash> apply(List<Change> changes) {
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
    return mirror
        .database()
        .transaction(
            Access.WRITE,
            connection -> {
              mirror.database().write(connection, mirror, sound);
              return failed;
            });
  }

  private boolean hasSoundVectors(Revision revision) {
    Embedder.Space space = mirror.space();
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
    return mirror.database() instanceof SqliteFile;
  }

  @Override
  public boolean takesVectors() {
    return mirror.space() != null;
  }

  @Override
  public Optional<Inventory> inventory() {
    return Optional.of(this::scan);
  }

  @Override
  public Optional<Copy> copy() {
    return Optional.of(new TableErasure(mirror));
  }

  @Override
  public Optional<Ownership> ownership() {
    return Optional.of(
        () ->
            mirror.database() instanceof SqliteFile file && Files.notExists(file.path())
                ? Optional.empty()
                : mirror
                    .database()
                    .transaction(
                        Access.READ, connection -> new Claim(mirror, connection).inspect()));
  }

  private void scan(String source, Consumer<Stored> records) {
    Embedder.Space space = mirror.space();
    Sql usable = space == null ? Sql.of("true") : Sql.of("model = %s", space.model());
    Sql query =
        Sql.of(
            """
            select record_key, min(record_id), min(revision),
              count(*) filter (where %s) = max(chunk_count) and min(revision) = max(revision)
            from %s where source = %s group by record_key
            union all
            select record_key, record_id, revision, true from %s where source = %s""",
            usable, mirror.chunks(), source, mirror.fences(), source);
    mirror
        .database()
        .transaction(
            Access.READ,
            connection -> {
              query.forEach(
                  connection,
                  row ->
                      records.accept(
                          new Stored(
                              Hash.parse(row.getString(1)).orElseThrow(this::strayRow),
                              row.getString(2),
                              row.getLong(3),
                              row.getBoolean(4))));
              return true;
            });
  }

  private Problem strayRow() {
    return Problem.failed(
        mirror.subject() + " has a row that Staygone did not write.",
        "Delete the rows whose record_key is not 32 hexadecimal digits, then audit again.");
  }

  @Override
  public void close() {
    mirror.database().close();
  }
}
