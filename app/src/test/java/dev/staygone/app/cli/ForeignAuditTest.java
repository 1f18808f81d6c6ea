package dev.staygone.app.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.app.Home;
import dev.staygone.fixtures.CiOnly;
import dev.staygone.fixtures.wiki.Call;
import dev.staygone.fixtures.wiki.FakeWiki;
import dev.staygone.fixtures.wiki.Reply;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A table that another pipeline wrote, read directly. */
class ForeignAuditTest {
  @RegisterExtension final Home home = new Home();
  private FakeWiki wiki;
  private Connection table;

  @BeforeEach
  void fill() throws SQLException {
    wiki = home.own(FakeWiki.start(60));
    table = home.own(DriverManager.getConnection("jdbc:sqlite:" + home.folder.resolve("rag.db")));
    sql("pragma synchronous = off");
    sql("create table chunks (doc_id text, body text)");
    for (String id : wiki.ids()) {
      sql("insert into chunks values ('%1$s', 'first'), ('%1$s', 'second')".formatted(id));
    }
    configure(wiki.sourceYaml(Map.of("retry", Map.of("attempts", 1))), "");
  }

  private void configure(String source, String more) {
    home.configure(
        "sources: {wiki: " + source + "}",
        "sinks: {theirs: {type: table, managed: false, url: \"jdbc:sqlite:rag.db\", table: chunks, id_column: doc_id"
            + more
            + "}}");
  }

  private void sql(String statement) throws SQLException {
    try (Statement run = table.createStatement()) {
      run.execute(statement);
    }
  }

  private List<String> stored() throws SQLException {
    try (Statement run = table.createStatement();
        ResultSet rows = run.executeQuery("select distinct doc_id from chunks")) {
      List<String> ids = new ArrayList<>();
      while (rows.next()) {
        ids.add(rows.getString(1));
      }
      return ids;
    }
  }

  @Test
  void ghostsAreReportedAndThenRemovedWithNothingIngested() throws SQLException {
    wiki.remove("p0001", "p0002");
    wiki.unlist("p0003");

    assertThat(home.text(3, "audit", "wiki"))
        .contains("2 ghosts among 60 records, 0 removed", "1 still present");
    assertThat(stored()).hasSize(60);
    assertThat(home.json(0, "audit", "wiki", "--fix").get("removed").asInt()).isEqualTo(2);

    assertThat(stored()).containsExactlyInAnyOrderElementsOf(wiki.ids());
    assertThat(wiki.calls(Call.Kind.FETCH)).hasSizeLessThanOrEqualTo(2 * (3 + 5));
    assertThat(home.live("wiki")).isEmpty();
  }

  @Test
  void overTheCapOnlyTheApprovedGoAndOnlyIfStillGone() throws Exception {
    wiki.remove(IntStream.range(0, 20).mapToObj(FakeWiki::id).toArray(String[]::new));
    assertThat(home.text(3, "audit", "wiki", "--fix", "--export", "ghosts.csv"))
        .contains("halted", "--approve ghosts.csv");
    assertThat(stored()).hasSize(60);
    Path export = home.folder.resolve("ghosts.csv");
    Files.write(
        export,
        Files.readAllLines(export).stream().filter(line -> !line.startsWith("p0005")).toList());
    wiki.put("p0006", "back again");
    wiki.unlist("p0006");
    wiki.remove("p0030");

    assertThat(
            home.json(3, "audit", "wiki", "--fix", "--approve", "ghosts.csv")
                .get("removed")
                .asInt())
        .isEqualTo(18);
    assertThat(stored()).hasSize(42).contains("p0005", "p0006", "p0030");
  }

  @Test
  void idsThatMatchNothingRemoveNothingUntilTheMappingIsRight() throws SQLException {
    sql("update chunks set doc_id = 'wiki:' || doc_id");
    wiki.remove("p0001");
    assertThat(home.text(3, "audit", "wiki", "--fix"))
        .contains("halted", "ID mapping looks wrong", "like 'wiki:p");
    assertThat(stored()).hasSize(60);
    sql("insert into chunks values ('drive:x', ''), (null, '')");

    configure(wiki.sourceYaml(Map.of()), ", id_prefix: \"wiki:\"");

    assertThat(home.text(1, "audit", "wiki", "--fix"))
        .contains("incomplete", "2 rows of sink 'theirs' were skipped");
    assertThat(stored()).hasSize(61).contains("drive:x").doesNotContain("wiki:p0001");
  }

  @Test
  void aFileOutsideTheFiltersIsAGhostOnlyOnceItIsGone() throws Exception {
    List<String> kept = new ArrayList<>(List.of("a.md", ".hidden.md", "drafts/b.md", "link.md"));
    IntStream.range(0, 15).forEach(n -> kept.add("data/" + n + ".parquet"));
    sql("delete from chunks");
    for (String id : kept) {
      home.write("docs/" + id, "text");
      sql("insert into chunks values ('" + id + "', '')");
    }
    Files.delete(home.folder.resolve("docs/link.md"));
    Files.createSymbolicLink(home.folder.resolve("docs/link.md"), Path.of("a.md"));
    sql(
        "insert into chunks values ('gone.md', ''), ('data/gone.parquet', ''), ('drafts/gone.md', '')");
    configure("{type: folder, path: docs, exclude: drafts}", "");

    assertThat(home.text(0, "audit", "wiki", "--fix"))
        .contains("3 ghosts among 22 records, 3 removed", "18 outside the source's filters");
    assertThat(stored()).containsExactlyInAnyOrderElementsOf(kept);
  }

  @Test
  void aRecordThatWeMayNotReadIsNoGhostAndATrashedOneIs() throws SQLException {
    wiki.unlist("p0001");
    wiki.fault(call -> call.fetches("p0001") ? Reply.status(403) : null);
    wiki.trash("p0002");

    assertThat(home.text(1, "audit", "wiki", "--fix")).contains("may not read 1 records");
    assertThat(stored()).hasSize(59).doesNotContain("p0002");
  }

  @Test
  void aBrokenListingOrProbeRemovesNothing() throws SQLException {
    wiki.remove("p0001");
    wiki.largestPage(20);

    wiki.fault(call -> call.lists(1) ? Reply.status(500) : null);
    assertThat(home.json(1, "audit", "wiki", "--fix").get("status").asText())
        .isEqualTo("incomplete");
    wiki.fault(call -> call.kind() == Call.Kind.FETCH ? Reply.status(404) : null);
    assertThat(home.json(3, "audit", "wiki", "--fix").get("status").asText()).isEqualTo("halted");
    wiki.fault(call -> call.fetches("p0001") ? Reply.status(503) : null);
    assertThat(home.json(1, "audit", "wiki", "--fix").at("/foreign/unknown").asInt()).isEqualTo(1);

    assertThat(stored()).hasSize(60);
  }

  @Test
  void anExportedIdIsNoFormula() throws Exception {
    sql("insert into chunks values ('=1+1', ''), ('@sum', '')");

    home.json(3, "audit", "wiki", "--export", "ghosts.csv");

    assertThat(Files.readAllLines(home.folder.resolve("ghosts.csv")))
        .map(line -> line.split(",", -1)[0])
        .containsExactlyInAnyOrder("id", "'=1+1", "'@sum");
  }

  @Test
  void forAPushedSourceOnlyAWitnessMakesAGhost() throws SQLException {
    configure("{type: push}", "");
    home.write("batch.csv", "id,generation,op\np0001,1,delete\np0002,1,upsert\n");
    home.json(0, "apply", "wiki", "batch.csv", "--writer", "job");

    assertThat(home.json(0, "audit", "wiki", "--fix").at("/foreign/unknown").asInt()).isEqualTo(58);
    assertThat(stored()).hasSize(59).doesNotContain("p0001");
  }

  @Test
  @CiOnly
  void aMillionRowsAreAuditedInASmallHeap() throws Exception {
    sql("delete from chunks");
    sql(
        "with recursive n(i) as (select 0 union all select i + 1 from n where i < 999999) insert into chunks select 'record-' || i, '' from n");
    home.write(
        "all.csv",
        IntStream.range(1000, 1_000_000)
            .mapToObj(n -> "record-" + n)
            .collect(joining("\n", "id\n", "\n")));
    configure("{type: file, path: all.csv}", "");

    assertThat(home.start(List.of("-Xmx128m"), "audit", "wiki", "--fix").waitFor())
        .as(home.processLog())
        .isZero();
    assertThat(home.processLog()).contains("1000 ghosts among 1000000 records, 1000 removed");
  }
}
