package dev.staygone.bench;

import static java.util.Objects.requireNonNull;

import dev.staygone.app.operations.Installation;
import dev.staygone.audit.AuditReport;
import dev.staygone.bench.Comparison.Round;
import dev.staygone.fixtures.TestLedger;
import dev.staygone.spi.internal.EnumNames;
import dev.staygone.storage.LocalFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Audits of someone else's table and of our own, against only reading the table's IDs. */
final class AuditBenchmark implements Benchmark {
  /** One row in this many is a ghost in their table, and is lost from ours. */
  private static final int FAULT_EVERY = 1000;

  @Override
  public String name() {
    return "audit";
  }

  @Override
  public void run(Setup setup, Consumer<Comparison> results) {
    for (Setup.Store store : setup.stores()) {
      setup.inFolder(folder -> audits(setup, store, folder)).forEach(results);
    }
  }

  private static List<Comparison> audits(Setup setup, Setup.Store store, Path folder) {
    int rows = setup.rows();
    int faults = rows / FAULT_EVERY;
    export(folder.resolve("all.csv"), rows);
    try (TestLedger database = store.create(LocalFiles.folder(folder.resolve("store")));
        Installation installation =
            Setup.install(
                folder,
                "sources: {export: {type: file, path: all.csv, text: id}}",
                "sinks:",
                "  ours: {type: table, url: \"%s\", table: ours}".formatted(database.url()),
                "  theirs: {type: table, url: \"%s\", table: theirs, managed: false, id_column: record_id}"
                    .formatted(database.url()))) {
      database.execute(
          """
          create table theirs as
          with recursive n(i) as (select 1 union all select i + 1 from n where i < %d)
          select 'record-' || i as record_id from n"""
              .formatted(rows + faults));
      List<Round> theirs =
          rounds(
              setup,
              installation,
              database,
              "theirs",
              report -> report.ghosts() == faults && report.stored() == rows + faults);

      installation.inlineOperations().sources().sync(null);
      database.execute("delete from ours where record_id like '%000'");
      List<Round> ours =
          rounds(
              setup,
              installation,
              database,
              "ours",
              report -> requireNonNull(report.managed()).missing() == faults);
      return List.of(
          new Comparison(EnumNames.of(store) + ", someone else's table", rows + faults, theirs),
          new Comparison(EnumNames.of(store) + ", our own table", rows - faults, ours));
    }
  }

  private static List<Round> rounds(
      Setup setup,
      Installation installation,
      TestLedger database,
      String table,
      Predicate<AuditReport> isRight) {
    Runnable audit =
        () -> {
          AuditReport report = installation.inlineOperations().audits().run("export", table, null);
          if (!isRight.test(report)) {
            throw new IllegalStateException("The audit found something else: " + report);
          }
        };
    return Stream.generate(() -> Round.NONE.plus(audit, () -> readIds(database, table)))
        .limit(setup.rounds())
        .toList();
  }

  private static void readIds(TestLedger database, String table) {
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      // PostgreSQL's driver would otherwise hold every row.
      connection.setAutoCommit(false);
      statement.setFetchSize(10_000);
      try (ResultSet found = statement.executeQuery("select record_id from " + table)) {
        while (found.next()) {
          requireNonNull(found.getString(1));
        }
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void export(Path file, int rows) {
    try (var out = Files.newBufferedWriter(file)) {
      out.write("id\n");
      for (int i = 1; i <= rows; i++) {
        out.write("record-" + i + "\n");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
