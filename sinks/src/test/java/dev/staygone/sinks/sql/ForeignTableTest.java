package dev.staygone.sinks.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Problem;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForeignTableTest {
  @TempDir Path folder;

  private Db db(String kind) {
    return kind.equals("sqlite") ? Db.sqlite(folder) : Db.postgres();
  }

  @ParameterizedTest
  @CsvSource({
    "sqlite, integer, 7, 07",
    "sqlite, '', 7, 7.0",
    "sqlite, text collate rtrim, a, 'a '",
    "postgres, bigint, 7, 07",
    "postgres, char(5), a, 'a '",
    "postgres, uuid, 00000000-0000-0000-0000-00000000000a, 00000000-0000-0000-0000-00000000000A"
  })
  void columnOfAnyTypeIsComparedAsItsText(String kind, String type, String id, String lookalike) {
    try (Db db = db(kind);
        ForeignStore store = db.foreign("table", "t", "id_column", "id")) {
      db.sql("create table t (id " + type + ")");
      db.sql("insert into t values (" + (id.equals("7") ? id : "'" + id + "'") + ")");

      store.remove(List.of(lookalike, "no number"));
      assertThat(db.scan("table", "t", "id_column", "id")).containsExactly(id);

      store.remove(List.of(id));
      assertThat(db.sql("select * from t")).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({"sqlite, text", "postgres, text", "postgres, json", "postgres, jsonb"})
  void onlyAPlainFieldIsAnId(String kind, String type) {
    try (Db db = db(kind)) {
      db.sql("create table t (m " + type + ")");
      db.sql(
          """
          insert into t values ('{"id": 42, "on": true}'), ('{"id": "a", "on": false}'),
            ('{"id": ["a"]}'), ('{"id": {}}'), ('{"id": null}'), ('["id"]'), (null)""");

      assertThat(db.scan("table", "t", "metadata_column", "m", "id_field", "id"))
          .containsExactly("42", "a", null, null, null, null, null);
      assertThat(
              db.scan(
                  "table",
                  "t",
                  "metadata_column",
                  "m",
                  "id_field",
                  "id",
                  "filter",
                  Map.of("metadata.on", true, "metadata.id", 42)))
          .containsExactly("42");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          embedding_metadata | id | Chroma         | create table embedding_metadata (id)
          upsertion_record   | id | record manager | create table upsertion_record (id)
          docs_content       | c0 | virtual table  | create virtual table docs using fts5(id)
          """)
  void aTableThatOnlyDescribesAStoreIsRefused(String table, String id, String why, String create) {
    try (Db db = Db.sqlite(folder);
        ForeignStore store = db.foreign("table", table, "id_column", id)) {
      db.sql("create table embeddings_queue (id)");
      db.sql(create);

      assertThatThrownBy(() -> store.scan(row -> {}))
          .hasMessageContaining(why)
          .matches(thrown -> ((Problem) thrown).isBadInput());
      assertThatThrownBy(() -> store.remove(List.of("a"))).hasMessageContaining(why);
    }
  }

  /** SQLite would read an unknown quoted name as a text, and give every row that ID. */
  @Test
  void misspeltColumnIsRefusedWithTheRealOnes() {
    Db db = Db.sqlite(folder);
    db.sql("create table t (doc_id text, body text)");

    Problem problem =
        catchThrowableOfType(Problem.class, () -> db.scan("table", "t", "id_column", "docid"));

    assertThat(problem.isBadInput()).isTrue();
    assertThat(problem.nextStep()).contains("body, doc_id");
  }

  @Test
  void rowThatATriggerSparesIsAProblem() {
    Db db = Db.sqlite(folder);
    db.sql("create table t as select 'a' as id");
    db.sql("create trigger spare before delete on t begin select raise(ignore); end");

    try (ForeignStore store = db.foreign("table", "t", "id_column", "id")) {
      assertThatThrownBy(() -> store.remove(List.of("a"))).hasMessageContaining("still holds");
    }
  }

  @Test
  void llamaIndexNodeWithNoDocumentHasNoId() {
    Db db = Db.sqlite(folder);
    db.sql("create table data_llamaindex as select '{\"ref_doc_id\": \"None\"}' as metadata_");

    assertThat(db.scan("layout", "llamaindex", "id_field", "ref_doc_id")).containsOnlyNulls();
  }

  @Test
  void filterWithNoValueIsRefused() {
    Map<String, String> filter = Collections.singletonMap("origin", null);

    assertThatThrownBy(
            () -> Db.sqlite(folder).foreign("table", "t", "id_column", "id", "filter", filter))
        .hasMessageContaining("sinks.store.filter.origin");
  }

  @Test
  void langchainLayoutStaysInItsCollection() {
    try (Db db = Db.postgres();
        ForeignStore store = db.foreign("layout", "langchain", "collection", "wiki")) {
      db.sql(
          """
          create table langchain_pg_collection (uuid uuid primary key, name varchar);
          create table langchain_pg_embedding (collection_id uuid, cmetadata jsonb);
          insert into langchain_pg_collection
            values (gen_random_uuid(), 'wiki'), (gen_random_uuid(), 'drive');
          insert into langchain_pg_embedding select uuid, jsonb_build_object('source', id)
            from langchain_pg_collection, unnest(array['a', 'b']) id""");

      store.remove(List.of("a"));

      assertThat(db.scan("layout", "langchain", "collection", "wiki")).containsExactly("b");
      assertThat(db.scan("layout", "langchain", "collection", "drive")).containsOnly("a", "b");
      assertThatThrownBy(() -> db.scan("layout", "langchain", "collection", "wik"))
          .hasMessageContaining("no collection 'wik'");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "langchain_pgvectorstore | langchain_metadata | {\"source\": \"/docs/a.md\"}",
        "llamaindex | metadata_ | {\"file_path\": \"/docs/a.md\"}",
        "langchain4j | metadata | {\"absolute_directory_path\": \"/docs\", \"file_name\": \"a.md\"}"
      })
  void layoutFindsTheId(String layout, String column, String metadata) {
    try (Db db = Db.postgres();
        ForeignStore store = db.foreign("layout", layout, "table", "t")) {
      db.sql("create table t (" + column + " json)");
      db.sql("insert into t values (?::json), ('{\"file_name\": \"a.md\"}')", metadata);
      assertThat(db.scan("layout", layout, "table", "t")).containsExactly("/docs/a.md", null);

      store.remove(List.of("/docs/a.md", "a.md"));

      assertThat(db.scan("layout", layout, "table", "t")).containsExactly((String) null);
    }
  }
}
