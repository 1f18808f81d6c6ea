package dev.staygone.bench;

import dev.staygone.app.operations.Installation;
import dev.staygone.fixtures.TestPostgres;
import dev.staygone.ledger.Operator;
import dev.staygone.processing.Embedder;
import dev.staygone.storage.LocalFiles;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Inserts into an adopted pgvector table with a guard, against the same without. The setup's rows
 * are the witnesses.
 */
final class IndexGuardBenchmark implements Benchmark {
  private static final int BATCH = 20;
  private static final int WITNESSES_PER_WRITE = 1000;
  private static final String TEXT = "The order was paid by card and sent. ".repeat(5);
  private static final String TABLE =
      """
      create extension if not exists vector;
      create table %1$s (id bigserial primary key, body text, metadata jsonb, embedding vector(384));
      create index on %1$s using hnsw (embedding vector_cosine_ops)""";

  @Override
  public String name() {
    return "guard-index";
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
    results.accept(setup.inFolder(folder -> compare(setup, folder)));
  }

  private static Comparison compare(Setup setup, Path folder) {
    LocalFiles.folder(folder.resolve("docs"));
    try (TestPostgres database = TestPostgres.create();
        TwinTables tables = new TwinTables(database, TABLE);
        Installation installation =
            Setup.install(
                folder,
                "sources: {docs: {type: folder, path: docs}}",
                "sinks: {theirs: {type: pgvector, url: '%s', managed: deletions, table: guarded, text_column: body, metadata_column: metadata, id_field: source, id_prefix: docs/}}"
                    .formatted(database.url()))) {
      installation
          .inlineOperations()
          .guards()
          .install("docs", "theirs", false, new Operator("bench", null));
      int batches = Math.max(1, setup.rows() / WITNESSES_PER_WRITE / BATCH);
      // The warm-up comes first, so the writer's plans date from a guard with no witness.
      tables.medianPair(0, batches, BATCH, IndexGuardBenchmark::batch);
      tables.addWitnesses(setup.rows());
      tables.requireRefusal(
          "insert into %s (body, metadata) values ('Gone', '{\"source\": \"docs/gone-1\"}')");

      List<Comparison.Round> rounds = new ArrayList<>();
      for (int round = 1; round <= setup.rounds(); round++) {
        rounds.add(tables.medianPair(round * batches, batches, BATCH, IndexGuardBenchmark::batch));
      }
      return new Comparison("JDBC batch, HNSW index, new rows", BATCH, rounds);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static TwinTables.Batch batch(int number) {
    Embedder model = new RandomEmbedder();
    Map<String, String> vectors =
        IntStream.range(0, BATCH)
            .mapToObj(i -> "docs/page-" + (number * BATCH + i))
            .collect(Collectors.toMap(id -> id, id -> Arrays.toString(model.embedNow(id))));
    return (writer, table) -> {
      try (PreparedStatement insert =
          writer.prepareStatement(
              "insert into "
                  + table
                  + " (body, metadata, embedding) values (?, jsonb_build_object('source', ?::text), ?::vector)")) {
        for (Map.Entry<String, String> chunk : vectors.entrySet()) {
          insert.setString(1, TEXT);
          insert.setString(2, chunk.getKey());
          insert.setString(3, chunk.getValue());
          insert.addBatch();
        }
        return IntStream.of(insert.executeBatch()).sum();
      }
    };
  }
}
