package dev.staygone.app.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.app.Home;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The guard on an adopted table and on our own, judged by what the table has. */
class IndexGuardTest {
  private static final String HELD = "staygone: a row was held: its record was deleted";

  @RegisterExtension final Home home = new Home();

  private Handbook withoutDocumentOne(String columns, String sourceKeys) {
    Handbook book = new Handbook(home, columns, sourceKeys).guarded();
    book.withdraw(1);
    home.json(0, "sync");
    return book;
  }

  @Test
  void everyKindOfWriteIsHeldAndAJobThatKeepsReplayingPausesTheSource() throws Exception {
    Handbook book = withoutDocumentOne(Handbook.COLUMNS, "");
    assertThat(book.index(2)).isEmpty();
    assertThat(book.index(1)).containsExactly(HELD, HELD);
    home.json(0, "sync");
    assertThat(book.rejected()).containsExactly("1.md");
    assertThat(book.held()).isZero();

    assertThat(
            book.job(
                "update chunks set meta = '{\"source\": \"handbook/1.md\"}' where body like 'Part 1 %MARK2X%'"))
        .containsExactly(HELD);
    assertThat(
            book.job(
                "merge into chunks using (select) one on false when not matched then insert (body, meta, embedding) values "
                    + Handbook.row(1, "Merged")))
        .containsExactly(HELD);
    try (Connection job = book.roles.connect(book.roles.job)) {
      job.unwrap(org.postgresql.PGConnection.class)
          .getCopyAPI()
          .copyIn(
              "copy chunks (body, meta) from stdin",
              new java.io.StringReader("Copied\t{\"source\": \"handbook/1.md\"}\n"));
    }
    assertThat(
            book.job(
                "insert into chunks (tenant, meta) values ('b', '{\"source\": \"handbook/1.md\"}')"))
        .isEmpty();
    assertThat(book.job("update chunks set tenant = 'a' where tenant = 'b'")).containsExactly(HELD);
    assertThat(
            book.roles.query("select tenant from chunks where meta ->> 'source' = 'handbook/1.md'"))
        .containsExactly("b");
    assertThat(book.rows(2)).isEqualTo(2);

    for (int replay = 0; replay < 3; replay++) {
      book.index(1);
    }
    home.run("sync");
    assertThat(book.rejected()).hasSize(4);
    assertThat(home.paged()).hasSize(1);
    book.index(1);
    assertThat(home.run("sync").out()).contains("paused");
    assertThat(book.held()).isEqualTo(2);
  }

  @Test
  void aReturnReleasesEachChunkOnceAndItsStaleTextGoesInTheSameSync() {
    Handbook book = withoutDocumentOne(Handbook.COLUMNS, "");
    book.job(
        "insert into chunks (body, meta, embedding) values "
            + Handbook.row(
                1, "An older wording, which gave away the combination of the safe in the cellar."));
    book.index(1);
    book.index(1);
    book.publish(1);
    home.json(0, "sync");
    assertThat(book.roles.query("select body from chunks where embedding[2] = 1 order by 1"))
        .containsExactly(Handbook.paragraph(1, 1), Handbook.paragraph(1, 2));
    assertThat(book.held()).isZero();
    assertThat(book.index(1)).isEmpty();
  }

  @Test
  void aHeldUpdateIsCarriedOutOnRelease() {
    Handbook book = withoutDocumentOne(Handbook.COLUMNS, "");
    book.job("update chunks set meta = '{\"source\": \"handbook/1.md\"}' where embedding[2] = 2");
    book.withdraw(2);
    home.write("handbook/1.md", Handbook.paragraph(2, 1) + "\n\n" + Handbook.paragraph(2, 2));
    home.json(0, "sync");
    assertThat(book.roles.query("select meta ->> 'source' from chunks where embedding[2] = 2"))
        .containsExactly("handbook/1.md", "handbook/1.md");
  }

  @Test
  void anOperatorsDeletionStaysUntilItIsRestored() {
    Handbook book =
        new Handbook(home, "tenant text default 'a', body text, meta json, embedding real[]", "")
            .guarded();
    home.json(0, "delete", "docs", "1.md");
    book.index(1);
    home.json(0, "sync");
    assertThat(book.rows(1)).isZero();
    assertThat(book.rejected()).contains("1.md");
    book.index(1);
    home.json(0, "restore", "docs", "1.md");
    home.run("sync");
    assertThat(book.rows(1)).isEqualTo(2);
  }

  @Test
  void aReturnThatWaitsForReviewStaysHeldButNotForEver() {
    Handbook book = withoutDocumentOne(Handbook.COLUMNS, ", recreate: review");
    book.withdraw(2);
    home.json(0, "sync");
    for (int n : List.of(1, 2)) {
      book.publish(n);
      book.index(n);
    }
    home.run("sync");
    assertThat(book.held()).isEqualTo(4);
    JsonNode first =
        home.parse(home.run("review", "list", "--json").out()).findParents("id").stream()
            .filter(item -> item.get("id").asText().equals("1.md"))
            .findFirst()
            .orElseThrow();
    home.run("review", "approve", first.get("key").asText());
    home.run("sync");
    assertThat(List.of(book.rows(1), book.rows(2), book.held())).containsExactly(2, 0, 2);
    home.clock.advance(Duration.ofDays(31));
    assertThat(book.held()).isZero();
    assertThat(book.rejected()).contains("2.md");
  }

  @Test
  void aGhostFromBeforeTheLedgerGetsAWitnessAndAnUndoStillWorks() {
    Handbook book = new Handbook(home, Handbook.COLUMNS, ", recreate: review").guarded();
    book.index(9);
    book.withdraw(1);
    home.json(0, "sync");
    assertThat(book.index(9)).containsExactly(HELD, HELD);
    book.publish(1);
    home.run("audit", "--undo", "--sink", "theirs");
    assertThat(List.of(book.rows(1), book.rows(9))).containsExactly(2, 0);
    assertThat(book.index(9)).containsExactly(HELD, HELD);
  }

  @Test
  void anErasureLeavesNoBytesAndTheGuardSurvivesTheSwap() {
    Handbook book = withoutDocumentOne(Handbook.COLUMNS, "");
    book.index(1);
    String oid = "select 'chunks'::regclass::oid";
    List<String> before = book.roles.query(oid);
    assertThat(home.json(0, "erase", "docs", "1.md").get("status").asText()).isEqualTo("complete");
    assertThat(book.roles.query(oid)).isNotEqualTo(before);
    assertThat(book.index(1)).containsOnly("staygone: a row was rejected: its record was erased");
    assertThat(book.held()).isZero();
    assertThat(home.json(0, "guard", "status", "docs", "--sink", "theirs").get("warnings"))
        .isEmpty();
    assertThat(book.roles.database.filesHolding("MARK1X")).isEmpty();
  }

  @Test
  void aWriteThatOverlapsADeletionIsWaitedForOrFails() throws Exception {
    Handbook book = new Handbook(home, Handbook.COLUMNS, "").guarded();
    try (Connection early = book.roles.connect(book.roles.job);
        Connection blind = book.roles.connect(book.roles.job);
        Statement writing = early.createStatement();
        Statement reading = blind.createStatement()) {
      writing.execute("begin; " + Handbook.insert(1));
      reading.execute("begin isolation level repeatable read; select 1");
      book.withdraw(1);
      assertThat(home.json(1, "sync").toString()).contains("is still open");
      assertThat(book.rows(1)).isZero();
      writing.execute("commit");
      reading.execute(Handbook.insert(2));
      assertThatThrownBy(() -> reading.execute(Handbook.insert(1)))
          .hasMessageContaining("could not serialize");
    }
    home.json(0, "sync");
    assertThat(book.rows(1)).isZero();
  }

  @Test
  void anObservingGuardOnlyLogsAndThePrintedOneIsFound() {
    Handbook book = new Handbook(home, Handbook.COLUMNS, "");
    book.roles.as(
        book.roles.owner,
        home.text(0, "guard", "install", "docs", "--sink", "theirs", "--observe", "--print"));
    home.json(0, "sync");
    book.withdraw(1);
    home.json(0, "sync");
    assertThat(book.index(1)).containsOnly("staygone: a row would be held: its record was deleted");
    assertThat(book.rows(1)).isEqualTo(2);
    home.json(0, "sync");
    assertThat(book.rejected()).containsExactly("1.md");

    book.roles.as(book.roles.owner, "alter table chunks disable trigger user");
    book.index(1);
    home.run("sync");
    assertThat(book.rows(1)).isZero();
    assertThat(home.paged()).hasSize(1);
    home.json(0, "guard", "remove", "docs", "--sink", "theirs");
    assertThat(book.roles.query("select tgname from pg_trigger where tgrelid = 'chunks'::regclass"))
        .isEmpty();
  }

  @Test
  void ourOwnTableTakesItsDeliveriesAndNoOldRows() {
    Shop shop = new Shop(home, "", "");
    for (int n = 0; n < 6; n++) {
      home.write("handbook/" + n + ".md", Handbook.paragraph(n, 1));
    }
    home.configure(
        "sources:",
        "  docs: {type: folder, path: handbook}",
        "sinks:",
        "  ours: {type: table, table: mirror, url: \"%s\"}"
            .formatted(shop.database.urlAs(shop.owner)));
    home.json(0, "sync");
    shop.as(shop.owner, "create table old as select * from mirror");
    home.json(0, "delete", "docs", "0.md");
    home.json(0, "guard", "install", "docs", "--sink", "ours");
    home.json(0, "erase", "docs", "1.md");
    home.json(0, "delete", "docs", "2.md");
    String replay =
        "delete from mirror where record_id = '3.md'; insert into mirror select * from old on conflict do nothing";
    String ids = "select record_id from mirror order by 1";
    assertThat(shop.as(shop.owner, replay)).hasSize(3);
    assertThat(shop.query(ids)).containsExactly("3.md", "4.md", "5.md");

    home.json(0, "restore", "docs", "2.md");
    home.json(0, "sync");
    assertThat(shop.as(shop.owner, replay)).hasSize(2);
    assertThat(shop.query(ids)).containsExactly("2.md", "3.md", "4.md", "5.md");
    assertThat(home.json(0, "rejections", "docs").get("rejections").findValuesAsText("id"))
        .contains("0.md", "2.md");
  }

  @Test
  void twoGuardsShareAPartitionedTableAndAPushedRecordReturnsByItsWriter() {
    Shop shop = new Shop(home, "", "");
    shop.as(
        shop.owner,
"""
create table chunks ("wh?o" text, doc text, body text) partition by list ("wh?o");
create table rest partition of chunks default""");
    String sink =
        "  %s: {type: pgvector, url: \"%s\", managed: deletions, sources: [%s], table: chunks, id_column: doc, text_column: \"\", filter: {\"wh?o\": \"%s\"}}";
    String url = shop.database.urlAs(shop.owner);
    home.write("handbook/hr/a.md", "Kept.");
    home.write("handbook/b.md", "Also kept.");
    home.configure(
        "sources:",
        "  catalog: {type: push, recreate_writers: [admin]}",
        "  docs: {type: folder, path: handbook}",
        "sinks:",
        sink.formatted("one", url, "catalog", "it's 100%"),
        sink.formatted("two", url, "docs", "b"));
    home.push(
        0,
        "admin",
        "{\"id\": \"x\", \"generation\": 1, \"text\": \"One\"}",
        "{\"id\": \"y\", \"generation\": 1, \"text\": \"Two\"}");
    shop.as(
        shop.owner,
        "insert into chunks values ('it''s 100%', 'y', 'Two'), ('b', 'b.md', 'Also kept.'), ('b', 'a.md', 'Kept.')");
    home.json(0, "guard", "install", "catalog", "--sink", "one");
    home.json(0, "guard", "install", "docs", "--sink", "two");
    home.push(0, "admin", "{\"id\": \"x\", \"generation\": 2, \"op\": \"delete\"}");
    home.json(0, "sync");
    assertThat(
            shop.as(
                shop.owner,
                "insert into rest values ('it''s 100%', 'x', 'Back'), ('c', 'x', 'Other')"))
        .containsExactly(HELD);
    home.push(
        0, "admin", "{\"id\": \"x\", \"generation\": 3, \"text\": \"Back\", \"recreate\": true}");
    assertThat(shop.query("select body from chunks where doc = 'x' and \"wh?o\" <> 'c'"))
        .containsExactly("Back");

    assertThat(home.folder.resolve("handbook/hr/a.md").toFile().delete()).isTrue();
    home.run("sync");
    assertThat(shop.as(shop.owner, "insert into chunks values ('b', 'a.md', 'MARKbare')"))
        .containsExactly(HELD);
    home.json(0, "erase", "docs", "hr/a.md");
    assertThat(shop.database.filesHolding("MARKbare")).isEmpty();
  }

  @Test
  void inAnyOrderNoGhostIsSeenAndNoReturnIsLost() {
    Handbook book =
        new Handbook(home, Handbook.COLUMNS, ", stop: {max_rejections: 1000}").guarded();
    Random random = new Random(Long.getLong("seed", 18));
    Set<Integer> published = new HashSet<>(List.of(0, 1, 2));
    Set<Integer> written = new HashSet<>(published);
    Set<Integer> barred = new HashSet<>();
    Set<Integer> erased = new HashSet<>();
    for (int step = 0; step < 70; step++) {
      int n = random.nextInt(3);
      int move = random.nextInt(20);
      if (move < 4) {
        book.withdraw(n);
        published.remove(n);
      } else if (move < 8) {
        book.publish(n);
        published.add(n);
      } else if (move < 14) {
        book.index(n);
        written.add(n);
      } else if (move == 14 && n == 0) {
        home.json(0, "erase", "docs", "0.md");
        erased.add(0);
        barred.add(0);
      } else {
        home.json(0, "sync");
        for (int one = 0; one < 3; one++) {
          if (published.contains(one) && !erased.contains(one)) {
            barred.remove(one);
          } else {
            barred.add(one);
            written.remove(one);
          }
          assertThat(book.rows(one))
              .as("document %d at step %d", one, step)
              .isEqualTo(written.contains(one) ? 2 : 0);
        }
      }
      barred.forEach(one -> assertThat(book.rows(one)).as("document %d", one).isZero());
    }
    home.json(0, "sync");
    assertThat(book.held()).isZero();
  }
}
