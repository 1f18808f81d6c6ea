package dev.staygone.bench;

import dev.staygone.app.operations.ErasureOperations;
import dev.staygone.erase.Receipt;
import dev.staygone.fixtures.TestPostgres;
import dev.staygone.kit.PostgresUrl;
import dev.staygone.kit.internal.postgres.ErasedTable;
import dev.staygone.kit.internal.postgres.FileRewrite;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.search.LiveHits;
import dev.staygone.search.Viewer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** An erasure from PostgreSQL's files against a blocking rewrite, while others read and delete. */
final class PostgresErasureBenchmark implements Measurement {
  private static final int MOST = 1000;
  private static final int ROWS_PER_VECTOR = 20;
  private static final int DIMENSIONS = 384;

  @Override
  public String name() {
    return "rewrite";
  }

  @Override
  public void print(Setup setup, Consumer<String> lines) {
    if (!setup.stores().contains(Setup.Store.POSTGRESQL)) {
      return;
    }
    lines.accept(
        "| what | rows | erased | seconds | ratio to a blocking rewrite | slowest search | slowest deletion |");
    lines.accept("|---|--:|--:|--:|--:|--:|--:|");
    lines.accept(setup.inFolder(folder -> ledgerAndTable(folder, setup.rows())));
    lines.accept(vectors(Math.max(MOST, setup.rows() / ROWS_PER_VECTOR)));
  }

  private static String ledgerAndTable(Path folder, int rows) {
    try (TestPostgres server = TestPostgres.create();
        MirroredExport export =
            new MirroredExport(
                folder,
                rows,
                "ledger: \"" + server.url() + "\"",
                "sinks: {rows: {type: table, url: \"" + server.url() + "\", table: chunks}}");
        Connection reader = server.connect()) {
      SourceLedger source = export.engine().sources().named(MirroredExport.SOURCE).ledger();
      Operator operator = new Operator("bench", null);
      int erased = Math.min(MOST, rows / 4);
      AtomicInteger nextPage = new AtomicInteger(erased);
      Runnable search =
          () -> {
            String id = MirroredExport.id(0);
            require(
                count(
                            reader,
                            "select count(*) from chunks where record_key = '"
                                + source.keyOf(id)
                                + "'")
                        == 1
                    && LiveHits.among(source, List.of(id), Viewer.UNRESTRICTED).contains(id),
                "a search missed a live record");
          };
      Runnable delete =
          () ->
              require(
                  export
                      .operations()
                      .records()
                      .delete(
                          MirroredExport.SOURCE,
                          MirroredExport.id(Math.min(rows - 1, nextPage.incrementAndGet())),
                          null,
                          operator)
                      .problems()
                      .isEmpty(),
                  "a deletion was not delivered");
      ErasureOperations erasures = export.operations().erasures();
      List<String> ids = IntStream.rangeClosed(1, erased).mapToObj(MirroredExport::id).toList();

      String figures =
          measure(
              server,
              search,
              delete,
              () ->
                  require(
                      erasures
                              .erase(
                                  erasures.select(MirroredExport.SOURCE, ids, null), operator, true)
                              .status()
                          == Receipt.Status.COMPLETE,
                      "the erasure did not complete"));
      return String.format(
          Locale.ROOT, "| a ledger and a `table` sink | %,d | %,d | %s |", rows, erased, figures);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /**
   * The table is made with SQL, since to fill an HNSW index row by row would take far longer than
   * the erasure.
   */
  private static String vectors(int rows) {
    try (TestPostgres server = TestPostgres.create();
        Connection reader = server.connect();
        Connection writer = server.connect()) {
      int erased = Math.min(MOST, rows / 4);
      server.execute(
"""
create extension vector;
do $$ begin execute format('alter database %%I set maintenance_work_mem = ''256MB''', current_database()); end $$;
select setseed(0);
create table chunks (id int primary key, embedding vector(%d));
insert into chunks select id, array(select sin(id %% 100 * part) + random() / 4 from generate_series(1, %1$d) part) from generate_series(0, %d) id"""
              .formatted(DIMENSIONS, rows - 1));
      server.execute(
          "create index on chunks using hnsw (embedding vector_cosine_ops); delete from chunks where id between 1 and "
              + erased);
      AtomicInteger next = new AtomicInteger(erased);

      String figures =
          measure(
              server,
              () ->
                  require(
                      count(
                              reader,
                              "select count(*) from (select id from chunks order by embedding <=> (select embedding from chunks where id = 0) limit 5) as hits")
                          > 0,
                      "a search found nothing"),
              () ->
                  count(
                      writer,
                      "with gone as (delete from chunks where id = "
                          + next.incrementAndGet()
                          + " returning id) select count(*) from gone"),
              () -> rewrite(server));
      return String.format(
          Locale.ROOT, "| a table with an HNSW index | %,d | %,d | %s |", rows, erased, figures);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void rewrite(TestPostgres server) {
    try {
      require(
          FileRewrite.run(
                  PostgresUrl.parse(server.url()).dataSource(),
                  List.of(new ErasedTable("chunks", List.of("id"))),
                  "")
              .clean(),
          "the table was not rewritten");
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String measure(
      TestPostgres server, Runnable search, Runnable delete, Runnable erase) {
    search.run();
    delete.run();
    Repeater searching = new Repeater(search);
    Repeater deleting = new Repeater(delete);
    double seconds;
    long slowestSearch;
    long slowestDeletion;
    try {
      seconds = time(erase);
    } finally {
      slowestSearch = searching.stop().getMax();
      slowestDeletion = deleting.stop().getMax();
    }
    return String.format(
        Locale.ROOT,
        "%.1f | %.2f | %,d ms | %,d ms",
        seconds,
        seconds / time(() -> server.execute("vacuum full")),
        slowestSearch,
        slowestDeletion);
  }

  private static double time(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }

  private static long count(Connection connection, String query) {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      return row.next() ? row.getLong(1) : 0;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalStateException(otherwise);
    }
  }
}
