package dev.staygone.sinks.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.ForeignStoreType;
import dev.staygone.spi.ForeignStoreType.Detected;
import dev.staygone.spi.ForeignStoreType.IdField;
import dev.staygone.spi.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableDetectionTest {
  @TempDir Path folder;

  /**
   * Each collection with its description, its ID fields, and the rows that the first of them gives.
   */
  private List<String> detect(String address) {
    List<String> lines = new ArrayList<>();
    for (ForeignStoreType type : List.of(new ForeignTableType(), new ForeignPgvectorType())) {
      for (Detected found : type.detect(address, Db.host(null))) {
        List<String> rows = new ArrayList<>();
        Settings settings =
            Settings.of("store", found.idFields().get(0).settings(), folder)
                .checked(type.options());
        try (ForeignStore store = type.open("store", settings, Db.host(null))) {
          store
              .rows()
              .ifPresentOrElse(
                  all -> all.scan(row -> rows.add(row.id() + "=" + row.text())),
                  () -> store.scan(rows::add));
        }
        lines.add(
            "%s: %s %s %s"
                .formatted(
                    found.collection(),
                    found.description(),
                    found.idFields().stream().map(IdField::name).toList(),
                    rows));
      }
    }
    return lines;
  }

  @Test
  void everyFrameworksTableIsKnownByItsColumns() {
    try (Db db = Db.postgres()) {
      db.server()
          .execute(
              """
          create extension vector;
          create table langchain_pg_collection (uuid uuid primary key default gen_random_uuid(), name varchar, cmetadata json);
          create table langchain_pg_embedding (id varchar primary key, collection_id uuid, embedding vector, document varchar, cmetadata jsonb);
          insert into langchain_pg_collection (name) values ('wiki'), ('vector_store');
          insert into langchain_pg_embedding select 'x', uuid, null, 'one', '{"source": "a", "page": 1}' from langchain_pg_collection where name = 'wiki';
          create table v2 (langchain_id uuid primary key, content text, embedding vector(1), source text, langchain_metadata json);
          insert into v2 values (gen_random_uuid(), 'two', null, 'b', '{"title": "B"}');
          create table data_docs (id bigserial primary key, text varchar, metadata_ json, node_id varchar, embedding vector(1));
          insert into data_docs values (1, 'three', '{"file_path": "c", "file_name": "c", "_node_type": "TextNode", "doc_id": "r", "ref_doc_id": "r"}', 'n');
          create table for_java (embedding_id uuid primary key, embedding vector(1), text text, metadata json);
          insert into for_java values (gen_random_uuid(), null, 'four', '{"absolute_directory_path": "/srv", "file_name": "d", "index": "0"}');
          create table vector_store (id uuid primary key, content text, metadata json, embedding vector(1));
          insert into vector_store values (gen_random_uuid(), 'five', '{"file_name": "e", "page_number": 1}');
          create table haystack_documents (id varchar(128) primary key, embedding vector(1), content text, blob_data bytea, blob_meta jsonb, blob_mime_type varchar(255), meta jsonb);
          insert into haystack_documents (id, content, meta) values ('h', 'six', '{"file_path": "f", "split_id": 0}')""");

      assertThat(detect(db.url().replace("postgresql:", "postgresql+psycopg:")))
          .containsExactly(
              "data_docs: pgvector, as LlamaIndex writes it [file_path, ref_doc_id] [c=three]",
              "for_java: pgvector, as LangChain4j writes it [absolute_directory_path/file_name] [/srv/d=four]",
              "haystack_documents: pgvector, as Haystack writes it [file_path, id] [f=six]",
              "langchain_pg_embedding/vector_store: pgvector, as LangChain writes it [source, id] []",
              "wiki: pgvector, as LangChain writes it [source, id] [a=one]",
              "v2: pgvector, as LangChain's PGVectorStore writes it [source, title] [b=two]",
              "vector_store: pgvector, as Spring AI writes it [file_name, id] [e=five]");
    }
  }

  @Test
  void readOnlyLoginSeesTheTablesThatItMayReadInAnySchema() {
    try (Db db = Db.postgres()) {
      String reader = db.server().newRole();
      db.server()
          .execute(
              """
          create schema "Rag";
          create table "Rag".chunks (id serial primary key, doc_id int, tenant_id int, chunk int, content text, embedding real[]);
          insert into "Rag".chunks values (1, 7, 1, 0, 'words');
          create table vectors_only as select 'a' as path, '{1}'::real[] as embedding;
          create table users as select 1 as id, 'Ann' as name;
          create table staygone_picture (like "Rag".chunks);
          create table tenants as table "Rag".chunks;
          alter table tenants enable row level security;
          create policy own on tenants using (tenant_id = current_setting('app.tenant')::int);
          grant usage on schema "Rag" to %1$s;
          grant select on all tables in schema public, "Rag" to %1$s;
          alter role %1$s set default_transaction_read_only = on;
          create table secret (like "Rag".chunks)"""
                  .formatted(reader));

      assertThat(detect(db.server().urlAs(reader)))
          .containsExactly(
              "vectors_only: a pgvector table [path] [a]",
              "Rag.chunks: a pgvector table [doc_id] [7=words]");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"wal", "delete"})
  void lookingAtASqliteFileLeavesNoTrace(String journalMode) throws IOException {
    Db db = Db.sqlite(folder);
    db.sql("pragma journal_mode = " + journalMode);
    db.sql(
        "create table chunks (id integer primary key, document text, text text, metadata text, embedding blob)");
    db.sql("insert into chunks values (1, 'A', 'words', '{\"source\": \"a\"}', x'00')");
    db.sql("create virtual table chunks_search using fts5(document, text, content = chunks)");
    db.sql("create virtual table notes using fts5(path, body)");
    db.sql("create table upsertion_record (source, text)");
    db.sql("create table mirror (record_id, text)");
    db.sql("create table mirror_staygone_owner (ledger)");
    byte[] before = Files.readAllBytes(db.file());

    for (String scheme : List.of("", "sqlite:///", "jdbc:sqlite:")) {
      assertThat(detect(scheme + db.file()))
          .containsExactly(
              "chunks: a SQLite table [source, document] [a=words]",
              "notes: a SQLite table [path] []");
    }

    assertThat(db.file()).hasBinaryContent(before);
    assertThat(folder.toFile().list()).hasSize(1);
  }

  @Test
  void logThatAKilledWriterLeftIsReadAndNotMerged(@TempDir Path copy) throws Exception {
    Db db = Db.sqlite(folder);
    db.sql("pragma journal_mode = wal");
    try (Connection writer = db.connect()) {
      SqlFragment.of("create table chunks as select 'a' as source, 'words' as text").run(writer);
      for (String name : folder.toFile().list()) {
        Files.copy(folder.resolve(name), copy.resolve(name));
      }
    }
    Path file = Db.sqlite(copy).file();
    byte[] before = Files.readAllBytes(file);

    assertThat(detect(file.toString()))
        .containsExactly("chunks: a SQLite table [source] [a=words]");

    assertThat(file).hasBinaryContent(before);
    assertThat(copy.toFile().list()).hasSize(3);
  }

  @Test
  void otherAddressesAndChromasFileAreLeftToOtherTypes() throws IOException {
    Db db = Db.sqlite(folder);
    db.sql("create table embedding_metadata (source, text)");
    db.sql("create table embeddings_queue (id)");
    Path json = Files.writeString(folder.resolve("docstore.json"), "{}");

    for (Object address :
        List.of(db.file(), folder, json, folder.resolve("none"), "http://127.0.0.1/index")) {
      assertThat(detect(address.toString())).isEmpty();
    }
    assertThatThrownBy(() -> detect("sqlite:///" + folder.resolve("none")))
        .hasMessageContaining("does not exist");
  }
}
