package dev.staygone.sinks.chroma;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Settings;
import dev.staygone.testkit.SinkFixture;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/** A collection on a real server, written and read without the code under test. */
record TestCollection(String url, String name) {
  static final ObjectMapper JSON = new ObjectMapper();
  static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  static final ConnectorContext CONTEXT =
      new ConnectorContext(Path.of("data"), Clock.systemUTC(), SinkFixture.SPACE);

  private static final String COLLECTIONS =
      "/api/v2/tenants/default_tenant/databases/default_database/collections";

  record Stored(String id, String document, JsonNode metadata, JsonNode embedding) {}

  static TestCollection missing(String url) {
    return new TestCollection(url, "test-" + UUID.randomUUID());
  }

  static Stored row(String id, String document, Map<String, ?> metadata) {
    return new Stored(
        id,
        document,
        JSON.valueToTree(metadata),
        JSON.valueToTree(List.of(id.hashCode() % 1000 / 7f, 0.1f)));
  }

  static ForeignStore foreign(Map<String, ?> values) {
    ForeignChromaType type = new ForeignChromaType();
    return type.open(
        "theirs",
        Settings.of("sinks.theirs", values, Path.of("")).checked(type.options()),
        CONTEXT);
  }

  TestCollection create() {
    return create(JSON.nullNode());
  }

  TestCollection create(JsonNode metadata) {
    call("POST", "", Map.of("name", name, "metadata", metadata));
    return this;
  }

  JsonNode describe() {
    return send("GET", "/" + name, Map.of());
  }

  boolean exists() {
    return describe().has("id");
  }

  void drop() {
    send("DELETE", "/" + name, Map.of());
  }

  void upsert(List<Stored> rows) {
    if (!rows.isEmpty()) {
      post(
          "upsert",
          Map.of(
              "ids", rows.stream().map(Stored::id).toList(),
              "documents", rows.stream().map(Stored::document).toList(),
              "metadatas", rows.stream().map(Stored::metadata).toList(),
              "embeddings", rows.stream().map(Stored::embedding).toList()));
    }
  }

  void delete(String... ids) {
    post("delete", Map.of("ids", ids));
  }

  List<Stored> rows() {
    if (!exists()) {
      return List.of();
    }
    JsonNode all = post("get", Map.of("include", List.of("documents", "metadatas", "embeddings")));
    return IntStream.range(0, all.get("ids").size())
        .mapToObj(
            i ->
                new Stored(
                    all.get("ids").get(i).asText(),
                    all.get("documents").get(i).textValue(),
                    all.get("metadatas").get(i),
                    all.get("embeddings").get(i)))
        .toList();
  }

  JsonNode post(String action, Object body) {
    return call("POST", "/" + describe().get("id").asText() + "/" + action, body);
  }

  private JsonNode call(String method, String path, Object body) {
    JsonNode answer = send(method, path, body);
    assertThat(answer.has("error")).as("%s", answer.path("message")).isFalse();
    return answer;
  }

  private JsonNode send(String method, String path, Object body) {
    try {
      HttpRequest request =
          HttpRequest.newBuilder(URI.create(url + COLLECTIONS + path))
              .header("Content-Type", "application/json")
              .method(
                  method,
                  method.equals("POST")
                      ? HttpRequest.BodyPublishers.ofByteArray(JSON.writeValueAsBytes(body))
                      : HttpRequest.BodyPublishers.noBody())
              .build();
      return JSON.readTree(
          CLIENT.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray()).join().body());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
