package dev.staygone.app.stores;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.app.Home;
import dev.staygone.app.erasure.Traces;
import dev.staygone.app.json.Json;
import dev.staygone.fixtures.FakeEmbeddings;
import dev.staygone.fixtures.TestPostgres;
import dev.staygone.fixtures.TestServers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Real servers, each of which first answers reads and refuses deletes. Their files are then
 * searched, so they must run on this machine.
 */
@Timeout(300)
class ServerErasureTest {
  private static final String SECRET = "zq7xkw93vjplm2hd";
  private static final String WHO = "qv81zkpatient";
  private static final String SOURCE = "sources: {catalog: {type: push}}";

  @RegisterExtension final Home home = new Home();
  private final Shop shop = new Shop(home);
  private final String name = "test-" + UUID.randomUUID();

  private void load() {
    home.push(
        0,
        "job",
        IntStream.range(0, 60)
            .mapToObj(
                n ->
                    n == 30
                        ? "{'id':'%s','generation':1,'text':'%s'}".formatted(WHO, SECRET)
                        : "{'id':'r%d','generation':1,'text':'row %1$d'}".formatted(n))
            .toArray(String[]::new));
  }

  private void assertPending(String copy) {
    assertThat(Shop.verdict(shop.erase(1, WHO, copy))).isEqualTo("pending none");
    home.json(1, "erasures", "resume");
  }

  private String finish(String copy) {
    home.json(0, "erasures", "resume");
    return Shop.verdict(shop.receipt(WHO, copy));
  }

  /**
   * Gives the secret a vector that no other bytes resemble, and returns that as a server stores it.
   */
  private byte[] plantVector(FakeEmbeddings model) {
    float[] planted = {0.51234f, -0.43219f, 0.61803f, 0.41421f};
    model.fault =
        texts ->
            Optional.of(
                new FakeEmbeddings.Answer(
                    200,
                    Map.of(),
                    Json.MAPPER
                        .valueToTree(
                            Map.of(
                                "data",
                                IntStream.range(0, texts.size())
                                    .mapToObj(
                                        i ->
                                            Map.of(
                                                "index",
                                                i,
                                                "embedding",
                                                texts.get(i).equals(SECRET)
                                                    ? planted
                                                    : new float[] {
                                                      1, texts.get(i).hashCode() % 97, 2, 3
                                                    }))
                                    .toList()))
                        .toString()));
    ByteBuffer bytes =
        ByteBuffer.allocate(planted.length * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    // An index for cosines keeps it at length 1, and it is sent at that length.
    double length =
        Math.sqrt(
            IntStream.range(0, planted.length)
                .mapToDouble(i -> (double) planted[i] * planted[i])
                .sum());
    for (int i = 0; i < planted.length; i++) {
      planted[i] = (float) (planted[i] / length);
      bytes.putFloat(planted[i]);
    }
    return bytes.array();
  }

  @ParameterizedTest
  @CsvSource({
    "table, raise exception 'kept'",
    "table, return null",
    "pgvector, raise exception 'kept'",
    "pgvector, return null"
  })
  void postgres(String type, String refusal) {
    TestPostgres server = home.own(TestPostgres.create());
    FakeEmbeddings model = home.own(new FakeEmbeddings(4));
    byte[] vector = plantVector(model);
    home.configure(
        SOURCE,
        "sinks: {rows: {type: %s, url: '%s', table: chunks}}".formatted(type, server.url()),
        model.yaml("m", 4, 64));
    load();
    if (type.equals("pgvector")) {
      server.execute("create index nearest on chunks using hnsw (embedding vector_cosine_ops)");
      assertThat(server.filesHolding(vector)).contains("chunks", "nearest");
    }
    server.execute(
        "create function keep() returns trigger language plpgsql as $$ begin %s; end $$; create trigger keep before delete on chunks for each row execute function keep()"
            .formatted(refusal));

    assertPending("sink rows");
    assertThat(server.filesHolding(SECRET)).contains("chunks");

    server.execute("drop trigger keep on chunks");
    assertThat(finish("sink rows")).isEqualTo("clean bytes");
    assertThat(
            List.of(
                server.filesHolding(SECRET), server.filesHolding(WHO), server.filesHolding(vector)))
        .allMatch(List::isEmpty);
  }

  @Test
  void someoneElsesTableOnPostgres() {
    TestPostgres server = home.own(TestPostgres.create());
    server.execute(
        "create table chunks (doc text); insert into chunks values ('r1'), ('%s'); create rule keep as on delete to chunks do instead nothing"
            .formatted(WHO));
    shop.configure(
        "theirs: {type: table, url: '%s', table: chunks, id_column: doc, managed: false}"
            .formatted(server.url()));
    load();
    assertPending("unmanaged sink theirs");

    assertThat(home.text(3, "audit", "catalog", "--fix"))
        .contains("still holds rows")
        .doesNotContain(WHO);

    home.json(1, "erasures", "resume");
  }

  /** Starts over if the server removes a file meanwhile. */
  private static Set<String> filesHolding(Path folder, String text) throws IOException {
    for (int tries = 1; ; tries++) {
      try {
        return Traces.inFiles(folder, text);
      } catch (NoSuchFileException | UncheckedIOException removed) {
        if (tries == 20) {
          throw removed;
        }
      }
    }
  }

  private JsonNode openSearch(String method, String rest, String body) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(TestServers.openSearch() + "/" + name + rest))
            .version(HttpClient.Version.HTTP_1_1)
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')))
            .build();
    return Home.parse(
        HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString()).body());
  }

  private String indexSink(String more) {
    String url = TestServers.openSearch();
    home.own(() -> openSearch("DELETE", "", ""));
    return "search: {type: opensearch, url: '%s', index: %s%s}".formatted(url, name, more);
  }

  private Set<String> shardFilesHolding(String text) throws Exception {
    JsonNode index = openSearch("GET", "/_stats?level=shards", "").get("indices").get(name);
    return filesHolding(
        Path.of(index.findValue("data_path").asText(), "indices", index.get("uuid").asText()),
        text);
  }

  @Test
  void ourIndex() throws Exception {
    FakeEmbeddings model = home.own(new FakeEmbeddings(4));
    String vector = new String(plantVector(model), StandardCharsets.ISO_8859_1);
    home.configure(SOURCE, "sinks: {" + indexSink("") + "}", model.yaml("m", 4, 64));
    load();
    // A segment of its own, of which no document will be left, and an entry in the translog.
    shop.put(WHO, 2, SECRET);
    openSearch("PUT", "/_settings", "{'index.blocks.write': true}");
    assertThat(shardFilesHolding(SECRET))
        .anyMatch(file -> file.contains("translog"))
        .anyMatch(file -> file.contains("index"));
    assertThat(shardFilesHolding(vector)).isNotEmpty();
    assertThat(shardFilesHolding(WHO)).isNotEmpty();

    assertPending("sink search");

    openSearch("PUT", "/_settings", "{'index.blocks.write': false}");
    assertThat(finish("sink search")).isEqualTo("clean bytes");
    assertThat(
            List.of(shardFilesHolding(SECRET), shardFilesHolding(WHO), shardFilesHolding(vector)))
        .allMatch(Set::isEmpty);
    assertThat(openSearch("GET", "/_count?q=text:row", "").get("count").asInt()).isEqualTo(59);
  }

  @Test
  void openSearchIsWaitedForWhileItRetainsOldDocuments() throws Exception {
    shop.configure(indexSink(", timeout: 3s"));
    load();
    openSearch("PUT", "/_settings", "{'index.soft_deletes.retention.operations': 1000}");

    assertThat(shop.erase(1, WHO, "sink search").get("verified").asText())
        .startsWith("The documents are gone.");
    assertThat(shardFilesHolding(SECRET)).isNotEmpty();
  }

  @ParameterizedTest
  @CsvSource({"0, clean bytes", "10, clean query"})
  void someoneElsesIndex(int spared, String verdict) throws Exception {
    shop.configure(indexSink(", managed: false, id_field: doc"));
    load();
    openSearch(
        "PUT",
        "",
        "{'settings': {'index.merge.policy.expunge_deletes_allowed': %d}}".formatted(spared));
    openSearch(
        "POST",
        "/_bulk?refresh=true",
        IntStream.range(0, 60)
            .mapToObj(
                n ->
                    "{'index': {}}\n{'doc': '%s', 'text': '%s'}\n"
                        .formatted(n == 0 ? WHO : "r" + n, n == 0 ? SECRET : "row"))
            .collect(Collectors.joining()));
    openSearch("PUT", "/_settings", "{'index.blocks.write': true}");
    assertPending("unmanaged sink search");
    home.json(3, "audit", "catalog", "--fix");
    home.json(1, "erasures", "resume");

    openSearch("PUT", "/_settings", "{'index.blocks.write': false}");
    home.json(0, "audit", "catalog", "--fix");

    assertThat(finish("unmanaged sink search")).isEqualTo(verdict);
    assertThat(shardFilesHolding(SECRET).isEmpty()).isEqualTo(spared == 0);
  }

  @Test
  void kafka() throws Exception {
    Admin admin =
        home.own(
            Admin.create(
                Map.of("bootstrap.servers", TestServers.kafka(), "enable.metrics.push", false)));
    shop.configure(
        "stream: {type: kafka, bootstrap_servers: '%s', topic: %s, partitions: 1}"
            .formatted(TestServers.kafka(), name));
    load();
    home.own(() -> admin.deleteTopics(List.of(name)).all().get());
    int broker = admin.describeCluster().nodes().get().iterator().next().id();
    Path log =
        Path.of(
            admin
                .describeLogDirs(List.of(broker))
                .allDescriptions()
                .get()
                .get(broker)
                .keySet()
                .iterator()
                .next(),
            name + "-0");
    setOnTopic(admin, "max.message.bytes", "10");

    assertPending("sink stream");

    setOnTopic(admin, "max.message.bytes", "1000000");
    assertThat(home.text(1, "erasures", "resume")).contains("Old values can still be read");
    assertThat(filesHolding(log, SECRET)).isNotEmpty();

    setOnTopic(admin, "file.delete.delay.ms", "100");
    setOnTopic(admin, "max.compaction.lag.ms", "100");
    Home.eventually(
        () -> {
          home.clock.advance(Duration.ofSeconds(1));
          return home.run("erasures", "resume").exit() == 0;
        });
    assertThat(Shop.verdict(shop.receipt(WHO, "sink stream"))).isEqualTo("clean query");
    Home.eventually(() -> filesHolding(log, SECRET).isEmpty() && filesHolding(log, WHO).isEmpty());
  }

  private void setOnTopic(Admin admin, String key, String value) throws Exception {
    ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, name);
    admin
        .incrementalAlterConfigs(
            Map.of(
                topic,
                List.of(new AlterConfigOp(new ConfigEntry(key, value), AlterConfigOp.OpType.SET))))
        .all()
        .get();
    Home.eventually(
        () ->
            admin
                .describeConfigs(List.of(topic))
                .all()
                .get()
                .get(topic)
                .get(key)
                .value()
                .equals(value));
  }
}
