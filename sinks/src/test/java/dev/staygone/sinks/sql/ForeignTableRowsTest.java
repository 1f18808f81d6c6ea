package dev.staygone.sinks.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.ForeignStore.Row;
import dev.staygone.spi.ForeignStore.SavedRow;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ForeignTableRowsTest {
  @TempDir Path folder;

  private Db db(String kind) {
    return kind.equals("sqlite") ? Db.sqlite(folder) : Db.postgres();
  }

  private static ForeignStore open(Db db) {
    return db.foreign("table", "t", "id_column", "doc", "text_column", "body");
  }

  private static List<Row> scan(ForeignStore store) {
    List<Row> rows = new ArrayList<>();
    store.rows().orElseThrow().scan(rows::add);
    return rows;
  }

  private static List<SavedRow> removeAll(ForeignStore store) {
    List<SavedRow> saved = new ArrayList<>();
    store.rows().orElseThrow().remove(scan(store), saved::addAll);
    return saved;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ")",
        ", primary key (n))",
        ", primary key (doc, n)) partition by hash (doc); create table p partition of t for values with (modulus 1, remainder 0)"
      })
  void everyPostgresTypeComesBackExactly(String ending) {
    try (Db db = Db.postgres();
        ForeignStore store = open(db)) {
      db.server()
          .execute(
              """
          create extension vector; create type "it's? %s" as enum ('a');
          create table t (n bigint generated always as identity, doc text, body varchar(20), v vector(2), j json, b jsonb,
            words tsvector generated always as (to_tsvector('english', body)) stored, raw bytea, at timestamptz default now(),
            c char(3), bits bit(3), f float8, tags text[], e "it's? %s", unset text default 'x'"""
                  + ending);
      db.server()
          .execute(
              """
          insert into t (doc, body, v, j, b, raw, c, bits, f, tags, e, unset) values
            ('a', 'Some words', '[0.123456789,-1e-30]', '{"b":  1.10, "a": 1, "a": 2}', 'null', '\\x00ff', 'ab', '101', 0.1::float8 + 0.2, '{"a,b",NULL}', 'a', null),
            ('b', null, null, null, null, null, null, null, 'nan', null, null, '')""");
      List<String> before = db.sql("select t::text from t order by n");

      List<SavedRow> saved = removeAll(store);
      assertThat(db.sql("select 1 from t")).isEmpty();
      store.rows().orElseThrow().restore(saved);
      store.rows().orElseThrow().restore(saved);

      assertThat(db.sql("select t::text from t order by n")).isEqualTo(before);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "create table t (doc, body, x, size as (length(body)) stored)",
        "create table t (doc text primary key, body, x, rowid)",
        "create table t (doc, body, x, primary key (doc, body)) without rowid",
        "create virtual table t using fts5(doc, body, x unindexed)"
      })
  void everySqliteValueComesBackWithItsType(String create) {
    Db db = Db.sqlite(folder);
    db.sql(create);
    db.sql(
        "insert into t (doc, body, x) values (1, 'a', 7), (2, 'b', '7'), (3, 'c', 0.1 + 0.2), (4, 'd', x'00ff'), (5, 'e', x''), (6, 'f', null), (7, 'g', cast(x'ff00' as text)), (8, 'h', '')");
    String dump = "select *, typeof(doc), typeof(x), hex(x), x = 0.1 + 0.2 from t order by doc";
    List<String> before = db.sql(dump);
    try (ForeignStore store = open(db)) {
      List<SavedRow> saved = removeAll(store);
      assertThat(db.sql("select 1 from t")).isEmpty();
      store.rows().orElseThrow().restore(saved);
      store.rows().orElseThrow().restore(saved);
    }
    assertThat(db.sql(dump)).isEqualTo(before);
  }

  @Test
  void rowWhoseNumberSqliteGaveAwayGetsAnother() {
    Db db = Db.sqlite(folder);
    db.sql("create table t (n integer primary key, doc, body)");
    db.sql("insert into t values (1, 'a', 'one'), (2, 'a', 'two')");
    try (ForeignStore store = open(db)) {
      List<SavedRow> saved = removeAll(store);
      db.sql("insert into t (doc, body) values ('b', 'new')");
      store.rows().orElseThrow().restore(saved);
      store.rows().orElseThrow().restore(saved);
    }
    assertThat(db.sql("select n || body from t")).containsExactly("1new", "2two", "3one");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sqlite", "postgres"})
  void restoreLeavesANewerRowAloneAndReportsAKeyThatAnotherRecordTook(String kind) {
    try (Db db = db(kind);
        ForeignStore store = open(db)) {
      db.sql("create table t (k text primary key, doc text, body text)");
      db.sql("insert into t values ('1', 'a', 'old'), ('2', 'b', 'old')");
      List<SavedRow> saved = removeAll(store);
      db.sql("insert into t values ('1', 'a', 'new')");
      store.rows().orElseThrow().restore(saved);
      assertThat(db.sql("select body from t order by k")).containsExactly("new", "old");

      db.sql("update t set doc = 'c'");
      assertThatThrownBy(() -> store.rows().orElseThrow().restore(saved))
          .hasMessageContaining("another record");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"sqlite", "postgres"})
  void removalThatCouldNotBeUndoneIsRefused(String kind) {
    try (Db db = db(kind);
        ForeignStore store = open(db);
        ForeignStore view = db.foreign("table", "v", "id_column", "doc", "text_column", "body")) {
      db.sql("create table t (k integer primary key, doc text, body text)");
      db.sql("create table vectors (k integer references t on delete cascade)");
      db.sql("create view v as select * from t");
      db.sql("insert into t values (1, 'a', 'words')");

      assertThatThrownBy(() -> removeAll(store)).hasMessageContaining("foreign key");
      assertThatThrownBy(() -> removeAll(view)).hasMessageContaining("is a view");
      assertThat(scan(view)).hasSize(1);
    }
  }

  @Test
  void rowThatATriggerSparesIsAProblem() {
    Db db = Db.sqlite(folder);
    db.sql("create table t as select 'a' as doc, 'words' as body");
    db.sql("create trigger spare before delete on t begin select raise(ignore); end");
    try (ForeignStore store = open(db)) {
      assertThatThrownBy(() -> removeAll(store)).hasMessageContaining("still holds");
    }
  }

  @Test
  void textComesFromTheLayoutUnlessItIsTurnedOffOrMissing() {
    Db db = Db.sqlite(folder);
    db.sql("create table vector_store as select '{\"source\": \"a\"}' as metadata");

    assertThat(db.foreign("table", "t", "id_column", "doc").rows()).isEmpty();
    assertThat(db.foreign("layout", "spring_ai", "text_column", "").rows()).isEmpty();
    assertThat(scan(db.foreign("layout", "spring_ai"))).extracting(Row::text).containsOnlyNulls();
    assertThatThrownBy(() -> scan(db.foreign("layout", "spring_ai", "text_column", "content")))
        .hasMessageContaining("no column 'content'");
  }

  @Test
  void metadataKeepsTheTenantAndDropsWhatARunMakesUp() {
    try (Db db = Db.postgres();
        ForeignStore store = db.foreign("layout", "llamaindex")) {
      db.server()
          .execute(
              """
          create table data_llamaindex (id bigserial primary key, text text, metadata_ json, node_id text, tenant text, embedding real[], seen timestamptz default clock_timestamp());
          insert into data_llamaindex (text, metadata_, node_id, tenant, embedding)
          select 'words', json_build_object('file_path', 'a', '_node_content', n, 'ref_doc_id', n, 'creation_date', n), n, n / 3, array[n]
          from generate_series(1, 3) n""");

      List<String> metadata = scan(store).stream().map(Row::metadata).toList();

      assertThat(metadata.get(0)).isEqualTo(metadata.get(1)).isNotEqualTo(metadata.get(2));
    }
  }

  @Test
  void rowWithNoVectorIsNoCopyOfOneThatHasOne() {
    Db db = Db.sqlite(folder);
    db.sql("create table t (doc, body, embedding)");
    db.sql(
        "insert into t values ('a', 'words', x'01'), ('a', 'words', x'02'), ('a', 'words', null)");

    List<String> metadata = scan(open(db)).stream().map(Row::metadata).toList();

    assertThat(metadata.get(0)).isEqualTo(metadata.get(1)).isNotEqualTo(metadata.get(2));
  }

  /** A table with a foreign key is rewritten in place, and one without is swapped for a copy. */
  @ParameterizedTest
  @ValueSource(strings = {"references owners on delete cascade", ""})
  void adoptedTableIsRewrittenWhileItsPipelineWrites(String foreignKey) throws Exception {
    try (Db db = Db.postgres();
        Connection pipeline = db.connect();
        ForeignStore store =
            new ForeignPgvectorType()
                .open(
                    "store",
                    db.settings("table", "t", "id_column", "doc", "managed", "deletions"),
                    Db.host(null))) {
      db.server()
          .execute(
              "create table owners (n int primary key); insert into owners values (1); create table t (k uuid primary key default gen_random_uuid(), owner int default 1 "
                  + foreignKey
                  + ", doc text, body text); insert into t (doc, body) values ('erased', 'The secret.')");
      store.remove(List.of("erased"));

      CompletableFuture<ErasableCopy.ReadBack> rewrite =
          CompletableFuture.supplyAsync(store::compact);
      int written = 0;
      do {
        SqlFragment.of("insert into t (doc, body) values ('live', 'words')").run(pipeline);
        written++;
        Thread.sleep(5);
      } while (!rewrite.isDone());

      assertThat(rewrite.get().checked()).isEqualTo(ErasableCopy.Check.BYTES);
      assertThat(db.sql("select count(*) from t")).containsExactly(String.valueOf(written));
      assertThat(db.server().filesHolding("The secret.")).isEmpty();
    }
  }
}
