package dev.staygone.bench;

import dev.staygone.app.operations.Installation;
import dev.staygone.fixtures.TestPostgres;
import dev.staygone.ledger.Operator;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Writes to an application's table with a guard, against the same without. The rows of the setup
 * are the witnesses.
 */
final class GuardBenchmark implements Benchmark {
  private static final int BATCH = 500;
  private static final int WITNESSES_PER_WRITE = 100;
  private static final String NAME = "Garden furniture, tools and seeds";
  private static final String UPSERT =
      "insert into %s values %s on conflict (id) do update set name = excluded.name, generation = excluded.generation";
  private static final String ROW = "(?, ?, ?)";

  private record Workload(String name, TwinTables.Batch batch) {}

  /** In this order, since each needs the rows of those before it. */
  private static final List<Workload> WORKLOADS =
      List.of(
          new Workload(
              "JDBC batch, new rows",
              (writer, table, number) -> upsertEach(writer, table, ids("a", number), 1)),
          new Workload(
              "JDBC batch, updates",
              (writer, table, number) -> upsertEach(writer, table, ids("a", number), 2)),
          new Workload(
              "JDBC batch, deletes",
              (writer, table, number) -> deleteEach(writer, table, ids("a", number))),
          new Workload(
              "one statement, new rows",
              (writer, table, number) -> upsertAll(writer, table, ids("b", number), 1)),
          new Workload(
              "one statement, updates",
              (writer, table, number) -> upsertAll(writer, table, ids("b", number), 2)),
          new Workload(
              "one statement, deletes",
              (writer, table, number) -> deleteAll(writer, table, ids("b", number))));

  @Override
  public String name() {
    return "guard";
  }

  @Override
  public void print(Setup setup, Consumer<String> lines) {
    if (Main.HAS_SERVER) {
      Benchmark.super.print(setup, lines);
    } else {
      lines.accept(FollowedTable.NO_SERVER);
    }
  }

  @Override
  public void run(Setup setup, Consumer<Comparison> results) {
    setup.inFolder(folder -> compare(setup, folder)).forEach(results);
  }

  private static List<Comparison> compare(Setup setup, Path folder) {
    try (TestPostgres database = TestPostgres.create();
        TwinTables tables =
            new TwinTables(
                database, "create table %1$s (id text primary key, name text, generation bigint)");
        Installation installation =
            Setup.install(
                folder,
                "sinks: {}",
                "sources: {shop: {type: postgres, url: '%s', table: guarded, text: name, guard: {generation: generation}}}"
                    .formatted(database.url()))) {
      installation
          .inlineOperations()
          .guards()
          .install("shop", null, false, new Operator("bench", null));
      int batches = Math.max(1, setup.rows() / WITNESSES_PER_WRITE / BATCH);
      // The warm-up comes first, so the writer's plans date from a guard with hardly a witness.
      int warmUp = Math.min(batches, 6);
      for (Workload workload : WORKLOADS) {
        tables.medianPair(0, warmUp, BATCH, workload.batch());
      }
      tables.addWitnesses(setup.rows());
      tables.requireRefusal("insert into %s values ('gone-1', 'Gone', 1)");

      List<Comparison> results = new ArrayList<>();
      for (Workload workload : WORKLOADS) {
        List<Comparison.Round> rounds = new ArrayList<>();
        for (int round = 0; round < setup.rounds(); round++) {
          rounds.add(tables.medianPair(warmUp + round * batches, batches, BATCH, workload.batch()));
        }
        results.add(new Comparison(workload.name(), BATCH, rounds));
      }
      return results;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Ascending IDs, which are the cheapest for the unguarded table. */
  private static List<String> ids(String series, int batch) {
    return IntStream.range(0, BATCH)
        .mapToObj(i -> series + (1_000_000_000L + (long) batch * BATCH + i))
        .toList();
  }

  private static int upsertEach(Connection writer, String table, List<String> ids, long generation)
      throws SQLException {
    try (PreparedStatement upsert = writer.prepareStatement(UPSERT.formatted(table, ROW))) {
      for (String id : ids) {
        setRow(upsert, 0, id, generation);
        upsert.addBatch();
      }
      return IntStream.of(upsert.executeBatch()).sum();
    }
  }

  private static int upsertAll(Connection writer, String table, List<String> ids, long generation)
      throws SQLException {
    String rows = String.join(", ", Collections.nCopies(ids.size(), ROW));
    try (PreparedStatement upsert = writer.prepareStatement(UPSERT.formatted(table, rows))) {
      for (int row = 0; row < ids.size(); row++) {
        setRow(upsert, row, ids.get(row), generation);
      }
      return upsert.executeUpdate();
    }
  }

  private static void setRow(PreparedStatement upsert, int row, String id, long generation)
      throws SQLException {
    upsert.setString(3 * row + 1, id);
    upsert.setString(3 * row + 2, NAME);
    upsert.setLong(3 * row + 3, generation);
  }

  private static int deleteEach(Connection writer, String table, List<String> ids)
      throws SQLException {
    try (PreparedStatement delete =
        writer.prepareStatement("delete from " + table + " where id = ?")) {
      for (String id : ids) {
        delete.setString(1, id);
        delete.addBatch();
      }
      return IntStream.of(delete.executeBatch()).sum();
    }
  }

  private static int deleteAll(Connection writer, String table, List<String> ids)
      throws SQLException {
    try (PreparedStatement delete =
        writer.prepareStatement("delete from " + table + " where id between ? and ?")) {
      delete.setString(1, ids.get(0));
      delete.setString(2, ids.get(ids.size() - 1));
      return delete.executeUpdate();
    }
  }
}
