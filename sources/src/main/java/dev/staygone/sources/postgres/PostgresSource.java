package dev.staygone.sources.postgres;

import dev.staygone.sources.rows.DeletionMarks;
import dev.staygone.sources.rows.Fingerprints;
import dev.staygone.sources.rows.RepeatedIds;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Answer;
import dev.staygone.spi.Feed;
import dev.staygone.spi.Finding;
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
  private static final Traits TRAITS = new Traits(Lookup.BATCH, false);

  private final Server server;
  private final Mapping mapping;
  private final Naming naming;
  private final Replication feed;
  private final Path dataDir;

  PostgresSource(Server server, Mapping mapping, Naming naming, Path dataDir) {
    this.dataDir = dataDir;
    this.server = server;
    this.mapping = mapping;
    this.naming = naming;
    this.feed = new Replication(server, mapping, naming);
  }

  @Override
  public void list(@Nullable String resumeAt, Listing listing) {
    server.with(
        session -> {
          list(session, Table.describe(session, mapping), listing);
          return true;
        });
  }

  private void list(Session session, Table table, Listing listing) throws SQLException {
    table
        .marks()
        .unmapped()
        .forEach(column -> listing.warn(DeletionMarks.unmapped(column, DeletionMarks.ANY)));
    Selection selection = new Selection(table);
    boolean mayRepeat = !table.hasUniqueId(session);
    try (RepeatedIds repeats = new RepeatedIds(dataDir, new Fingerprints(table.oid()))) {
      session.stream(
          "select " + selection.keyAndVersion() + " from " + table.sql() + " t",
          row -> {
            if (!selection.isMarked(row)) {
              String id = selection.id(row);
              String version = selection.version(row);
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

  private static Advice repeated(Table table, long count) {
    String key = table.id().stream().map(Table.Column::sql).collect(Collectors.joining(", "));
    return new Advice(
        "%s repeats an ID in rows that differ (%d in all). Such a record is not added or updated."
            .formatted(table.sql(), count),
        "Set 'id' to a unique key. To see them, run: select %s from %s group by %1$s having count(*) > 1"
            .formatted(key, table.sql()));
  }

  @Override
  public void fetch(List<String> ids, BiConsumer<String, Answer> answers) {
    Unanswered open = new Unanswered(ids, answers);
    try {
      server.with(
          session -> {
            new Lookup(session, Table.describe(session, mapping), open::answer).answer(ids);
            return true;
          });
    } catch (Problem problem) {
      open.giveUp(problem);
    }
  }

  @Override
  public Identity identity() {
    return new Identity(server.location() + " " + mapping.qualifiedTable(server.usualSchema()))
        .with("id", mapping.id())
        .with("text", mapping.text())
        .with("title", mapping.title())
        .with("readers", mapping.readers());
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  public Optional<ChangeList> changeList() {
    return Optional.of(new Poll(server, mapping, feed::isWorking));
  }

  @Override
  public Optional<Feed> feed() {
    return Optional.of(feed);
  }

  /** A number, so that the usual key is really looked up. */
  @Override
  public String absentId() {
    return RowId.of(Collections.nCopies(mapping.id().size(), "-32749"));
  }

  @Override
  public List<Finding> examine() {
    try {
      return server.with(session -> Checkup.of(session, mapping, naming));
    } catch (Problem problem) {
      return List.of(Finding.failed("table", problem));
    }
  }

  @Override
  public void close() {
    feed.close();
    server.close();
  }

  /** Sees to it that each ID is answered once, also if the database fails part-way. */
  private static final class Unanswered {
    private final Set<String> ids;
    private final BiConsumer<String, Answer> answers;
    private boolean inCallback;

    Unanswered(List<String> ids, BiConsumer<String, Answer> answers) {
      this.ids = new HashSet<>(ids);
      this.answers = answers;
    }

    void answer(String id, Answer answer) {
      ids.remove(id);
      inCallback = true;
      answers.accept(id, answer);
      inCallback = false;
    }

    void giveUp(Problem problem) {
      if (inCallback) {
        throw problem;
      }
      Answer unknown = new Answer.Unknown(problem.reason().replaceFirst("^The (.*)\\.$", "the $1"));
      ids.forEach(id -> answers.accept(id, unknown));
    }
  }
}
