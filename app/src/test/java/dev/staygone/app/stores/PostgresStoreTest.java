package dev.staygone.app.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.app.Home;
import dev.staygone.fixtures.FakeEmbeddings;
import dev.staygone.fixtures.TestPostgres;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PostgresStoreTest {
  @RegisterExtension final Home home = new Home();
  private final Shop shop = new Shop(home);
  private TestPostgres server;

  @BeforeEach
  void start() {
    server = home.own(TestPostgres.create());
  }

  private String sink(String name, String type, String table) {
    return "%s: {type: %s, url: '%s', table: %s}".formatted(name, type, server.url(), table);
  }

  private List<String> sql(String... statements) throws SQLException {
    return Shop.run(server.connect(), statements);
  }

  /** Roles belong to the whole server, and other tests may be making the same one. */
  private void createRole(String name) throws SQLException {
    sql(
        "do $$ begin create role "
            + name
            + "; exception when duplicate_object or unique_violation then null; end $$");
  }

  @Test
  void aRoleThatIsGrantedEveryNewTableReadsNoRow() throws SQLException {
    createRole("anon");
    sql("alter default privileges grant all on tables to anon");
    shop.configure(sink("mirror", "table", "mirror"));
    shop.put("a", 1, "secret");
    for (String table : List.of("mirror", "mirror_staygone_fences", "mirror_staygone_owner")) {
      assertThat(sql("select 1 from " + table)).isNotEmpty();
      assertThat(sql("set role anon", "select 1 from " + table)).isEmpty();
    }
  }

  @Test
  void aTableOfAnEarlierReleaseIsClosedToThatRoleAlone() throws SQLException {
    createRole("anon");
    createRole("staygone_test_reader");
    shop.configure(sink("mirror", "table", "mirror"));
    shop.put("a", 1, "secret");
    for (String table : List.of("mirror", "mirror_staygone_fences", "mirror_staygone_owner")) {
      sql(
          "alter table " + table + " disable row level security",
          "grant select on " + table + " to anon, staygone_test_reader");
    }
    home.json(0, "sync");
    assertThat(sql("set role anon", "select text from mirror")).isEmpty();
    assertThat(sql("set role staygone_test_reader", "select text from mirror"))
        .containsExactly("secret");
  }

  @Test
  void theOriginalOfARestoredDumpStaysTracked() throws SQLException {
    shop.configure(sink("mirror", "table", "mirror"));
    shop.put("a", 1, "secret");
    for (String part : List.of("", "_staygone_fences", "_staygone_owner")) {
      sql(
          "create table copy%1$s (like mirror%1$s including all); insert into copy%1$s select * from mirror%1$s"
              .formatted(part));
    }
    shop.configure(sink("mirror", "table", "copy"));
    shop.delete(0, "a", 2);
    assertThat(sql("select text from copy")).isEmpty();
    assertThat(home.text(0, "status")).contains("staygone sinks retire mirror~1");
  }

  @Test
  void clearedReadersAreFoundAndARefusedRepairShowsItsError() throws SQLException {
    shop.configure(sink("mirror", "table", "mirror"));
    shop.put("a", 1, "with a NUL \\u0000 in it");
    home.json(0, "audit", "catalog");
    sql(
        "update mirror set readers = null",
        "create function hold() returns trigger language plpgsql as $$ begin raise exception 'legal hold'; end $$",
        "create trigger hold before delete on mirror for each row execute function hold()");
    assertThat(home.text(3, "audit", "catalog", "--fix")).contains("1 outdated", "legal hold");
    sql("drop trigger hold on mirror");
    home.json(0, "audit", "catalog", "--fix");
    assertThat(sql("select readers from mirror")).containsExactly("{staff}");
  }

  @Test
  void aTableOfAnotherVectorSizeGetsDeletionsWhileItsSuccessorIsFilled() throws SQLException {
    FakeEmbeddings model = home.own(new FakeEmbeddings(8));
    String source = "sources: {catalog: {type: push}}";
    String old = sink("old", "pgvector", "small");
    home.configure(source, "sinks: {" + old + "}", model.yaml("m", 8, 8));
    Stream.of("kept", "deleted", "edited").forEach(id -> shop.put(id, 1, id));

    model.dimensions = 16;
    home.configure(source, "sinks: {" + old + "}", model.yaml("n", 16, 8));
    assertThat(home.text(2, "sync")).contains("8 dimensions", "16 dimensions");
    home.configure(
        source,
        "sinks: {" + old + ", " + sink("new", "pgvector", "large") + "}",
        model.yaml("n", 16, 8));
    home.write("changes.csv", "id,generation,op,text\ndeleted,2,delete,\nedited,2,upsert,clean\n");
    home.run("apply", "catalog", "changes.csv", "--writer", "job");
    home.clock.advance(Duration.ofHours(30));
    assertThat(home.text(1, "sync")).contains("switch your application");
    assertThat(sql("select text from small")).containsExactly("kept");
    assertThat(sql("select text from large")).containsExactlyInAnyOrder("kept", "clean");
    assertThat(shop.window(0)).isEqualTo("met");
  }
}
