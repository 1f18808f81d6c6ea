package dev.staygone.sinks.opensearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.staygone.fixtures.TestServers;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.ForeignStore.Row;
import dev.staygone.spi.ForeignStore.SavedRow;
import dev.staygone.spi.ForeignStoreType.Detected;
import dev.staygone.spi.ForeignStoreType.IdField;
import dev.staygone.spi.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ForeignIndexRowsTest {
  private static final ConnectorContext CONTEXT =
      new ConnectorContext(Path.of(""), Clock.systemUTC());
  private static final String VECTOR =
      "{'type': 'knn_vector', 'dimension': 2, 'method': {'name': 'hnsw', 'engine': 'lucene'}}";

  @AutoClose private final TestIndex index = new TestIndex();

  @BeforeAll
  static void needServer() {
    TestServers.openSearch();
  }

  private static List<Row> scan(ForeignStore.Rows store) {
    List<Row> rows = new ArrayList<>();
    store.scan(rows::add);
    return rows;
  }

  private static List<Detected> detect(String address) {
    return new ForeignIndexType().detect(address, CONTEXT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      vector_field | 'text': 'words', 'metadata': {'source': 'a', 'page': 1}                               | LangChain  | metadata.source
      embedding    | 'content': 'words', 'metadata': {'file_path': 'a', 'doc_id': 'r', '_node_content': ''} | LlamaIndex | metadata.file_path
      v            | 'body': 'words', 'title': 'A', 'url': 'a'                                             | an Open    | url
      """)
  void detectedIndexLosesADocumentAndFindsItAgain(
      String vector, String fields, String description, String idField) {
    index.call(
        "PUT",
        "",
        "{'settings': {'index.knn': true, 'number_of_shards': 2}, 'mappings': {'properties': {'%s': %s}}}"
            .formatted(vector, VECTOR));
    index.call(
        "PUT",
        "/_doc/row?routing=tenant&refresh=true",
        "{'%s': [0.1, 0.2], %s}".formatted(vector, fields));
    String nearest = "{'knn': {'%s': {'vector': [0, 0], 'k': 1}}}".formatted(vector);
    List<JsonNode> before = index.searchable(nearest);

    Detected found = detect(index.url + "/" + index.name + "/").get(0);
    IdField first = found.idFields().get(0);
    assertThat(detect(index.url)).contains(found);
    assertThat(found.description()).contains(description);
    assertThat(first.name()).isEqualTo(idField);

    ForeignStore.Rows store =
        new ForeignIndexType()
            .open("store", Settings.of("store", first.settings(), Path.of("")), CONTEXT)
            .rows()
            .orElseThrow();
    List<Row> rows = scan(store);
    assertThat(rows).extracting(row -> row.id() + "=" + row.text()).containsExactly("a=words");
    assertThat(rows.get(0).metadata()).doesNotContain("0.1");
    List<SavedRow> saved = new ArrayList<>();
    store.remove(rows, saved::addAll);
    assertThat(index.searchable(nearest)).isEmpty();
    store.restore(saved);
    assertThat(index.searchable(nearest)).hasSize(1).isEqualTo(before);
  }

  @Test
  void vectorOutsideTheSourceRefusesARemoval() {
    index.call("PUT", "", "{'mappings': {'_source': {'excludes': ['vector_field']}}}");
    index.add(List.of(Map.of("text", "words", "vector_field", List.of(0.5))));
    ForeignStore.Rows store = index.foreign(Map.of("layout", "langchain")).rows().orElseThrow();

    assertThatThrownBy(() -> store.remove(scan(store), saved -> {}))
        .hasMessageContaining("could not be restored");
    assertThat(index.documents()).hasSize(1);
  }

  @Test
  void documentThatIsRewrittenAfterItWasSavedIsSpared() {
    index.call("PUT", "/_doc/row?refresh=true", "{'text': 'old'}");
    ForeignStore.Rows store = index.foreign(Map.of("layout", "langchain")).rows().orElseThrow();

    store.remove(scan(store), saved -> index.call("PUT", "/_doc/row", "{'text': 'new'}"));

    assertThat(scan(store)).extracting(Row::text).containsExactly("new");
  }

  @Test
  void restoreThatTheIndexRefusesIsAProblem() {
    index.add(List.of(Map.of("text", "words")));
    ForeignStore.Rows store = index.foreign(Map.of("layout", "langchain")).rows().orElseThrow();
    List<SavedRow> saved = new ArrayList<>();
    store.remove(scan(store), saved::addAll);
    index.call("PUT", "/_settings", "{'index.blocks.write': true}");

    assertThatThrownBy(() -> store.restore(saved)).hasMessageContaining("refused");
  }

  @Test
  void loginInTheUrlIsSentAndKeptApart() throws IOException {
    index.add(List.of(Map.of("text", "words")));
    try (Relay relay = new Relay(index.url)) {
      Detected found = detect(relay.url().replace("//", "//ann:p%40ss@") + "/" + index.name).get(0);

      assertThat(found.idFields().get(0).settings())
          .containsEntry("url", relay.url())
          .containsEntry("password", "p@ss");
      assertThat(relay.logins).containsOnly("Basic YW5uOnBAc3M=");
    }
  }

  @Test
  void missingIndexIsAProblemAndOursIsNotOffered() {
    assertThatThrownBy(() -> detect(index.url + "/" + index.name))
        .hasMessageContaining("has no index");

    index.call("PUT", "", "{'mappings': {'_meta': {'staygone_ledger': 'x'}}}");
    assertThat(detect(index.url + "/" + index.name)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 404})
  void anotherKindOfServerHasNoIndexes(int status) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(status, -1);
          exchange.close();
        });
    server.start();
    try {
      assertThat(detect("http://127.0.0.1:" + server.getAddress().getPort())).isEmpty();
      assertThat(detect("/srv/chroma")).isEmpty();
    } finally {
      server.stop(0);
    }
  }
}
