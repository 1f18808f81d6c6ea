package dev.staygone.sinks.chroma;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.fail;

import com.sun.net.httpserver.HttpServer;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.ForeignStoreType;
import dev.staygone.spi.Problem;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Needs no server: it writes the columns of Chroma's tables that are read. */
class ForeignFolderTest {
  private static final String SCHEMA =
      """
      create table databases (id text, name text, tenant_id text);
      create table collections (id text, name text, database_id text);
      create table segments (id text, scope text, collection text);
      create table embeddings (id integer primary key, segment_id text, embedding_id text, unique (segment_id, embedding_id));
      create table embedding_metadata (id integer, key text, string_value text, int_value integer, float_value real, bool_value integer, primary key (id, key));
      create table embeddings_queue (seq_id integer primary key, topic text, id text, metadata text);
      create table max_seq_id (segment_id text, seq_id integer);
      insert into databases values ('d1', 'default_database', 'default_tenant'), ('d2', 'sales', 'acme');
      insert into collections values ('c1', 'langchain', 'd1'), ('c2', 'notes', 'd2');
      insert into segments values ('s1', 'METADATA', 'c1'), ('v1', 'VECTOR', 'c1'), ('s2', 'METADATA', 'c2');
      with recursive n(i) as (select 1 union all select i + 1 from n where i < 2400)
        insert into embeddings select i, iif(i % 8 = 0, 's2', 's1'), 'row' || i from n;
      insert into embedding_metadata (id, key, string_value) select id, 'chroma:document', 'text ' || id from embeddings;
      insert into embedding_metadata (id, key, string_value) select id, 'source', 'd' || id from embeddings where segment_id = 's1';
      insert into embeddings_queue select id, 'persistent://default/default/' || iif(segment_id = 's1', 'c1', 'c2'), embedding_id,
        json_object('chroma:document', 'text ' || id) from embeddings;
      """;

  private Path folder;

  @BeforeEach
  void create(@TempDir Path scratch) throws Exception {
    folder = Files.createDirectory(scratch.resolve("my chroma #1"));
    run(SCHEMA);
  }

  @Test
  void eachCollectionIsDetectedWithTheKeysThatItHas() {
    List<ForeignStoreType.Detected> found = detect(folder.toString());

    assertThat(found)
        .extracting(ForeignStoreType.Detected::collection)
        .containsExactly("acme/sales/notes", "langchain");
    assertThat(found.get(1).idFields())
        .extracting(ForeignStoreType.IdField::name)
        .containsExactly("source", "#id");
    assertThat(scan(TestCollection.foreign(found.get(0).idFields().get(0).settings())))
        .hasSize(300)
        .allMatch(row -> row.key().equals(row.id()));
    assertThat(detect(folder.resolve("chroma.sqlite3").toString())).isEqualTo(found);
  }

  @Test
  void otherAddressesAndOtherServersGiveNothing() throws IOException {
    HttpServer other =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    other.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(401, -1);
          exchange.close();
        });
    other.start();
    try {
      assertThat(detect("http://admin:secret@127.0.0.1:" + other.getAddress().getPort())).isEmpty();
    } finally {
      other.stop(0);
    }
    assertThat(detect(folder.getParent().toString())).isEmpty();
    assertThat(detect("postgresql://127.0.0.1:1/rag")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"delete", "wal"})
  void lookingChangesNoByteAndLeavesNoFile(String journal) throws Exception {
    run("pragma journal_mode = " + journal);
    byte[] before = Files.readAllBytes(folder.resolve("chroma.sqlite3"));

    List<ForeignStore.Row> rows = scan(open());

    assertThat(rows.stream().map(ForeignStore.Row::key).distinct())
        .hasSize(2100)
        .hasSameSizeAs(rows);
    assertThat(rows.get(0))
        .isEqualTo(new ForeignStore.Row("row1", "d1", "text 1", "{\"source\":\"d1\"}"));
    assertThat(open().remnants()).isEmpty();
    assertThat(folder.toFile().list()).containsExactly("chroma.sqlite3");
    assertThat(Files.readAllBytes(folder.resolve("chroma.sqlite3"))).isEqualTo(before);
  }

  @Test
  void aRemovalIsRefusedWithTheCommandThatServesTheFolder() {
    ForeignStore store = open();
    List<Runnable> changes =
        List.of(
            store::checkWritable,
            () -> store.remove(List.of("d1")),
            () -> store.rows().orElseThrow().remove(scan(store), saved -> fail("saved")),
            () -> store.rows().orElseThrow().restore(List.of()));

    for (Runnable change : changes) {
      assertThatThrownBy(change::run)
          .isInstanceOfSatisfying(
              Problem.class,
              problem -> {
                assertThat(problem.isBadInput()).isTrue();
                assertThat(problem.nextStep())
                    .contains("chroma run --path '" + folder + "'", "http://localhost:8000");
              });
    }
  }

  @Test
  void deletedAndReplacedEntriesOfThisCollectionAreCounted() throws Exception {
    run(
        "delete from embeddings where id in (1, 8); update embedding_metadata set string_value = 'new' where id = 2 and key = 'chroma:document'");

    assertThat(open().warnings())
        .singleElement()
        .asString()
        .contains("the text of 2 deleted or replaced entries");
    assertThat(open().compact().clean()).isFalse();
  }

  @Test
  void aCollectionThatGoesDuringAScanIsAProblem() {
    assertThatThrownBy(
            () ->
                open()
                    .scan(
                        id -> {
                          if (id.equals("d1")) {
                            assertThatCode(
                                    () -> run("delete from embeddings; delete from collections"))
                                .doesNotThrowAnyException();
                          }
                        }))
        .hasMessageContaining("deleted while it was read");
  }

  @Test
  void aMissingOrDamagedFileIsAProblem() throws IOException {
    Files.writeString(
        folder.resolve("chroma.sqlite3"), "not a database, though long enough for one's header");
    assertThatThrownBy(() -> detect(folder.toString())).isInstanceOf(Problem.class);

    Files.delete(folder.resolve("chroma.sqlite3"));
    assertThatThrownBy(() -> scan(open())).isInstanceOf(Problem.class);
    assertThat(folder).isEmptyDirectory();
  }

  private ForeignStore open() {
    return TestCollection.foreign(Map.of("path", folder.toString(), "collection", "langchain"));
  }

  private static List<ForeignStoreType.Detected> detect(String address) {
    return new ForeignChromaType().detect(address, TestCollection.CONTEXT);
  }

  private static List<ForeignStore.Row> scan(ForeignStore store) {
    List<ForeignStore.Row> rows = new ArrayList<>();
    store.rows().orElseThrow().scan(rows::add);
    return rows;
  }

  private void run(String sql) throws SQLException {
    try (Connection connection =
            DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("chroma.sqlite3").toUri());
        java.sql.Statement statement = connection.createStatement()) {
      statement.executeUpdate("pragma synchronous = off; " + sql);
    }
  }
}
