package dev.staygone.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Writes to an application's table with a guard, against the same without. The rows of the setup
 * are the witnesses.
 */
final class GuardBenchmark implements Benchmark {
  private static final int BATCH = 500;
  private static final int WITNESSES_PER_WRITE = 100;
  private static final int WITNESSES_PER_LIVE_ROW = 5;
  private static final String NAME = "Garden furniture, tools and seeds";
  private static final String UPSERT =
      "insert into %s values %s on conflict (id) do update set name = excluded.name, generation = excluded.generation";
  private static final String ROW = "(?, ?, ?)";

  private static final String TABLE =
      """
    create table %%1$s as
    select md5(n::text)::uuid::text as id, text '%s' as name, bigint '1' as generation from generate_series(1, %d) n;
    alter table %%1$s add primary key (id);
    analyze %%1$s""";

  private interface Write {
    int run(Connection writer, String table, List<String> ids) throws SQLException;
  }

  private record Workload(String name, LongFunction<String> id, Write write) {
    TwinTables.Batch batch(int number) {
      List<String> ids =
          LongStream.range(0, BATCH).mapToObj(i -> id.apply((long) number * BATCH + i)).toList();
      return (writer, table) -> write.run(writer, table, ids);
    }
  }

  /** In this order, since each needs the rows of those before it. */
  private static final List<Workload> WORKLOADS =
      Stream.of(
              jdbcBatches("ascending IDs", n -> ascending("x", n)),
              jdbcBatches(
                  "random IDs",
                  n -> UUID.nameUUIDFromBytes(("new-" + n).getBytes(UTF_8)).toString()),
              statements("ascending IDs", n -> ascending("y", n)))
          .flatMap(List::stream)
          .toList();

  private static List<Workload> jdbcBatches(String order, LongFunction<String> id) {
    String name = "JDBC batch, " + order;
    return List.of(
        new Workload(
            name + ", new rows", id, (writer, table, ids) -> upsertEach(writer, table, ids, 1)),
        new Workload(
            name + ", updates", id, (writer, table, ids) -> upsertEach(writer, table, ids, 2)),
        new Workload(name + ", deletes", id, GuardBenchmark::deleteEach));
  }

  private static List<Workload> statements(String order, LongFunction<String> id) {
    String name = "one statement, " + order;
    return List.of(
        new Workload(
            name + ", new rows", id, (writer, table, ids) -> upsertAll(writer, table, ids, 1)),
        new Workload(
            name + ", updates", id, (writer, table, ids) -> upsertAll(writer, table, ids, 2)),
        new Workload(name + ", deletes", id, GuardBenchmark::deleteAll));
  }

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
            new TwinTables(database, TABLE.formatted(NAME, setup.rows() / WITNESSES_PER_LIVE_ROW));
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
        tables.medianPair(0, warmUp, BATCH, workload::batch);
      }
      tables.addWitnesses(setup.rows());
      tables.requireRefusal("insert into %s values ('gone-1', 'Gone', 1)");

      List<Comparison> results = new ArrayList<>();
      for (Workload workload : WORKLOADS) {
        List<Comparison.Round> rounds = new ArrayList<>();
        for (int round = 0; round < setup.rounds(); round++) {
          rounds.add(tables.medianPair(warmUp + round * batches, batches, BATCH, workload::batch));
        }
        results.add(new Comparison(workload.name(), BATCH, rounds));
      }
      return results;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Such IDs are the cheapest for the unguarded table. */
  private static String ascending(String series, long number) {
    return series + (1_000_000_000L + number);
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
