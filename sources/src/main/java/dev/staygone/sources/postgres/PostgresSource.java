package dev.staygone.sources.postgres;

import dev.staygone.sources.rows.DeletionMarks;
import dev.staygone.sources.rows.Fingerprints;
import dev.staygone.sources.rows.RepeatedIds;
import dev.staygone.spi.Advice;
import dev.staygone.spi.DoctorFinding;
import dev.staygone.spi.Feed;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.PostgresTable;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Source;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

final class PostgresSource implements Source {
  private static final Traits TRAITS = new Traits(RowLookup.BATCH, false);

  private final SourceDatabase database;
  private final ColumnMapping mapping;
  private final ReplicationNames names;
  private final ReplicationFeed feed;
  private final Path dataDir;

  PostgresSource(
      SourceDatabase database, ColumnMapping mapping, ReplicationNames names, Path dataDir) {
    this.dataDir = dataDir;
    this.database = database;
    this.mapping = mapping;
    this.names = names;
    this.feed = new ReplicationFeed(database, mapping, names);
  }

  @Override
  public void list(@Nullable String resumeAt, Listing listing) {
    database.with(
        connection -> {
          list(connection, SourceTable.describe(connection, mapping), listing);
          return true;
        });
  }

  private void list(SourceConnection connection, SourceTable table, Listing listing)
      throws SQLException {
    table
        .marks()
        .unmapped()
        .forEach(column -> listing.warn(DeletionMarks.unmapped(column, DeletionMarks.ANY)));
    RecordQuery query = new RecordQuery(table);
    boolean mayRepeat = !table.hasUniqueId(connection);
    try (RepeatedIds repeats = new RepeatedIds(dataDir, new Fingerprints(table.oid()))) {
      connection.stream(
          "select " + query.keyAndVersion() + " from " + table.sql() + " t",
          row -> {
            if (!query.isMarked(row)) {
              String id = query.id(row);
              String version = query.version(row);
              listing.add(id, version);
              if (mayRepeat) {
                repeats.add(id, version, 0);
              }
            }
          });
      LongAdder count = new LongAdder();
      repeats.find(repeat -> count.increment());
      if (count.sum() > 0) {
        listing.warn(repeated(table, count.sum()));
      }
    }
  }

  private static Advice repeated(SourceTable table, long count) {
    String key = table.id().stream().map(SourceTable.Column::sql).collect(Collectors.joining(", "));
    return new Advice(
        "%s repeats an ID in rows that differ (%d in all). Such a record is not added or updated."
            .formatted(table.sql(), count),
        "Set 'id' to a unique key. To see them, run: select %s from %s group by %1$s having count(*) > 1"
            .formatted(key, table.sql()));
  }

  @Override
  public void fetch(List<String> ids, Answers answers) {
    Unanswered open = new Unanswered(ids, answers);
    try {
      database.with(
          connection -> {
            new RowLookup(connection, SourceTable.describe(connection, mapping), open::answer)
                .answer(ids);
            return true;
          });
    } catch (Problem problem) {
      open.giveUp(problem);
    }
  }

  @Override
  public Identity identity() {
    return new Identity(
            database.location() + " " + mapping.qualifiedTable(database.defaultSchema()))
        .with("id", mapping.id())
        .with("text", mapping.text())
        .with("title", mapping.title())
        .with("readers", mapping.readers())
        .with("field", mapping.fields());
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  public Optional<ChangeList> changeList() {
    return Optional.of(new XminPoll(database, mapping, feed::isWorking));
  }

  @Override
  public Optional<Feed> feed() {
    return Optional.of(feed);
  }

  @Override
  public Optional<PostgresTable> postgresTable() {
    return Optional.of(new GuardableTable(database, mapping));
  }

  /** A number, so that it is valid for the usual key types and a query really runs. */
  @Override
  public String absentId() {
    return RowId.of(Collections.nCopies(mapping.id().size(), "-32749"));
  }

  @Override
  public List<DoctorFinding> diagnose() {
    try {
      return database.with(connection -> PostgresCheckup.of(connection, mapping, names));
    } catch (Problem problem) {
      return List.of(DoctorFinding.failed("table", problem));
    }
  }

  @Override
  public void close() {
    feed.close();
    database.close();
  }

  /** Makes sure that each ID is answered once, even if the database fails part-way. */
  private static final class Unanswered {
    private final Set<String> ids;
    private final BiConsumer<String, FetchAnswer> answers;
    private boolean inCallback;

    Unanswered(List<String> ids, BiConsumer<String, FetchAnswer> answers) {
      this.ids = new HashSet<>(ids);
      this.answers = answers;
    }

    void answer(String id, FetchAnswer answer) {
      ids.remove(id);
      inCallback = true;
      answers.accept(id, answer);
      inCallback = false;
    }

    void giveUp(Problem problem) {
      if (inCallback) {
        throw problem;
      }
      FetchAnswer unknown =
          new FetchAnswer.Unknown(problem.reason().replaceFirst("^The (.*)\\.$", "the $1"));
      ids.forEach(id -> answers.accept(id, unknown));
    }
  }
}
