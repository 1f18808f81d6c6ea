package dev.staygone.app.erasure;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.app.Home;
import dev.staygone.fixtures.TestPostgres;
import dev.staygone.kit.PostgresUrl;
import dev.staygone.kit.internal.postgres.ErasedTable;
import dev.staygone.kit.internal.postgres.FileRewrite;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** After an erasure, a real server's files are searched for the text and the ID. */
class PostgresFilesTest {
  private static final String SECRET = "zq7xkw93vjplm2hd";
  private static final String WHO = "patient-58213";

  @RegisterExtension final Home home = new Home();
  private TestPostgres server;
  private String url;

  @BeforeEach
  void connect() {
    server = home.own(TestPostgres.create());
    url = server.url();
  }

  private void load() {
    home.configure(
        "ledger: \"%s\"".formatted(url),
        "sources: {catalog: {type: push}}",
        "sinks: {rows: {type: table, url: \"%s\", table: Chunks}}".formatted(url));
    // Random, so that the long text goes to TOAST uncompressed.
    String padding =
        new Random(1).ints(3000).mapToObj(Integer::toHexString).collect(Collectors.joining(" "));
    home.push(
        0,
        "job",
        IntStream.range(0, 400)
            .mapToObj(
                n ->
                    n % 4 == 0
                        ? "{'id':'%s-%d','generation':1,'text':'%s %s'}"
                            .formatted(WHO, n, SECRET, n == 0 ? padding : "")
                        : "{'id':'r%d','generation':1,'text':'row %1$d'}".formatted(n))
            .toArray(String[]::new));
  }

  private JsonNode erase(int exit) {
    home.write(
        "ids.txt",
        IntStream.range(0, 100).mapToObj(n -> WHO + "-" + 4 * n).collect(Collectors.joining("\n")));
    return home.json(exit, "erase", "catalog", "--file", "ids.txt");
  }

  private List<String> column(String query) throws SQLException {
    try (Connection connection = server.connect();
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      List<String> values = new ArrayList<>();
      while (rows.next()) {
        values.add(rows.getString(1));
      }
      return values;
    }
  }

  private void assertNoBytes() throws SQLException {
    assertThat(server.filesHolding(SECRET)).isEmpty();
    assertThat(server.filesHolding(WHO)).isEmpty();
    assertThat(column("select count(*) from \"Chunks\"")).containsExactly("300");
    assertThat(column("select relname from pg_class where relname like 'staygone\\_rewrite%'"))
        .isEmpty();
  }

  private String newOwner(boolean ofTheDatabase) {
    String role = server.newRole();
    server.execute(
        ofTheDatabase
            ? "do $$ begin execute format('alter database %I owner to "
                + role
                + "', current_database()); end $$"
            : "grant all on schema public to " + role);
    return server.urlAs(role);
  }

  private void sampleEveryColumn() {
    server.execute(
        "alter table \"Chunks\" alter text set statistics 1, alter record_id set statistics 1; alter table staygone_record alter id set statistics 1; analyze");
  }

  @Test
  void theTablesOwnerLeavesNoByteAndTheReceiptGivesTheLogsPosition() throws SQLException {
    url = newOwner(false);
    load();
    server.execute("analyze");
    assertThat(server.filesHolding(SECRET)).hasSizeGreaterThan(2);

    JsonNode copies = erase(0).get("copies");

    assertNoBytes();
    assertThat(copies)
        .filteredOn(copy -> !copy.get("checked").asText().equals("bytes"))
        .map(copy -> copy.get("copy").asText())
        .containsExactly("backups by other tools");
    assertThat(copies.findValuesAsText("wal_position"))
        .hasSize(2)
        .allMatch(position -> position.matches("\\p{XDigit}+/\\p{XDigit}+"));
    assertThat(home.text(0, "audit", "catalog"))
        .contains("0 ghosts among 300", "0 missing, 0 outdated");
    home.json(0, "status");
  }

  @Test
  void theDatabasesOwnerAlsoClearsEarlierSamples() throws SQLException {
    url = newOwner(true);
    load();
    sampleEveryColumn();
    assertThat(server.filesHolding(SECRET)).contains("pg_statistic");

    erase(0);

    assertNoBytes();
  }

  @Test
  void samplesThatTheUserMayNotClearAreNamed() {
    url = newOwner(false);
    load();
    sampleEveryColumn();

    assertThat(erase(0).get("copies"))
        .filteredOn(copy -> copy.has("wal_position"))
        .hasSize(2)
        .allSatisfy(
            copy -> {
              assertThat(copy.get("checked").asText()).isEqualTo("query");
              assertThat(copy.get("not_verified").asText()).contains("vacuum full pg_statistic");
            });
  }

  @Test
  void whatUsersAddedToTheTableSurvives() throws SQLException {
    load();
    String reader = server.newRole();
    server.execute(
"""
alter table "Chunks" add words tsvector generated always as (to_tsvector('simple', text)) stored, add check (chunk >= 0), set (fillfactor = 70);
create index "by words" on "Chunks" using gin (words) where source <> '?';
create unique index by_id on "Chunks" (record_id, chunk);
comment on table "Chunks" is 'it''s ours';
grant select on "Chunks" to %s;
create policy open_rows on "Chunks" for select to %1$s using (readers is null);
create view titles with (security_invoker) as select record_id, text from "Chunks";
alter default privileges grant all on tables to %1$s;
analyze"""
            .formatted(reader));
    String description =
"""
select indexdef from pg_indexes where tablename = 'Chunks'
union all select conname || pg_get_constraintdef(oid) from pg_constraint where conrelid = '"Chunks"'::regclass
union all select p::text from pg_policies p where tablename = 'Chunks'
union all select concat(relname, relacl, reloptions, relrowsecurity, obj_description(oid)) from pg_class where relname in ('Chunks', 'titles')
order by 1""";
    List<String> before = column(description);
    List<String> oldTable = column("select '\"Chunks\"'::regclass::oid");

    erase(0);

    assertThat(column("select '\"Chunks\"'::regclass::oid")).isNotEqualTo(oldTable);
    assertThat(column(description)).isEqualTo(before);
    assertThat(column("select count(*) from titles")).containsExactly("300");
    assertNoBytes();
  }

  @Test
  void aPublishedTableIsRewrittenInPlaceOnceNoOlderTransactionSeesItsRows() throws SQLException {
    load();
    server.execute("create publication everything for table \"Chunks\"");
    try (Connection old = server.connect();
        Statement statement = old.createStatement()) {
      statement.execute("begin isolation level repeatable read; select 1");

      assertThat(erase(1).toString()).contains("An older transaction");
    }

    home.json(0, "erasures", "resume");
    assertNoBytes();
    assertThat(column("select tablename from pg_publication_tables")).containsExactly("Chunks");
  }

  @Test
  void aUserWhoDoesNotOwnTheTablesLeavesTheRequestPending() throws SQLException {
    load();
    String role = server.newRole();
    server.execute("grant all on all tables in schema public to " + role);
    String config =
        "ledger: \"%s\"\nsources: {catalog: {type: push}}\nsinks: {rows: {type: table, url: \""
            + url
            + "\", table: Chunks}}";
    home.configure(config.formatted(server.urlAs(role)));
    assertThat(erase(1).toString()).contains("only the tables' owner");

    home.configure(config.formatted(url));
    home.json(0, "erasures", "resume");
    assertNoBytes();
  }

  @Test
  void writesAndReadsBesideARewriteAreAllKeptAndWhole() throws Exception {
    server.execute(
        "create table counts (id int primary key, n int); insert into counts select g, 0 from generate_series(1, 20000) g; create table gate ()");
    AtomicBoolean rewriting = new AtomicBoolean(true);
    CompletableFuture<Integer> writer =
        CompletableFuture.supplyAsync(
            () -> {
              int rounds = 0;
              try (Connection connection = server.connect();
                  Statement statement = connection.createStatement()) {
                for (; rewriting.get(); rounds++) {
                  statement.execute(
                      "update counts set n = n + 1 where id = 1; delete from counts where id = %d; insert into counts values (%d, 0)"
                          .formatted(rounds + 2, rounds + 20001));
                  statement.execute(
                      "begin isolation level repeatable read; lock table gate in access share mode");
                  try (ResultSet row =
                      statement.executeQuery("select n from counts where id = 1")) {
                    assertThat(row.next() ? row.getInt(1) : -1).isEqualTo(rounds + 1);
                  }
                  statement.execute("commit");
                }
              } catch (SQLException e) {
                throw new IllegalStateException(e);
              }
              return rounds;
            },
            work -> new Thread(work).start());

    try {
      for (int rewrite = 0; rewrite < 3; rewrite++) {
        assertThat(
                FileRewrite.run(
                        PostgresUrl.parse(url).dataSource(),
                        List.of(new ErasedTable("counts", List.of("id", "n"))),
                        "lock table gate")
                    .clean())
            .isTrue();
      }
    } finally {
      rewriting.set(false);
    }

    int rounds = writer.get();
    assertThat(rounds).isPositive();
    assertThat(
            column(
                "select concat_ws(' ', count(*), sum(n), min(id) filter (where id > 1), max(id)) from counts"))
        .containsExactly("20000 %d %d %d".formatted(rounds, rounds + 2, rounds + 20000));
  }
}
