package dev.staygone.sinks.opensearch;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.staygone.fixtures.TestServers;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Sink;
import dev.staygone.spi.VectorSpace;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** An index on the test server, which does not exist yet, reached without the sink's code. */
final class TestIndex implements AutoCloseable {
  static final ObjectMapper JSON = new ObjectMapper();
  static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  final String url = TestServers.openSearch();
  final String name = "test-" + UUID.randomUUID();

  Settings settings(Map<String, ?> more) {
    Map<String, Object> values = new HashMap<>(Map.of("url", url, "index", name));
    values.putAll(more);
    return Settings.of("sinks.search", values, Path.of(""));
  }

  Sink sink(VectorSpace space, Map<String, ?> more) {
    return new OpenSearchSinkType()
        .open(
            "search", settings(more), new ConnectorContext(Path.of(""), Clock.systemUTC(), space));
  }

  ForeignStore foreign(Map<String, ?> more) {
    return new ForeignIndexType()
        .open("search", settings(more), new ConnectorContext(Path.of(""), Clock.systemUTC()));
  }

  /** Sends JSON that is written with single quotes. */
  JsonNode call(String method, String rest, String json) {
    return send(method, rest, json.replace('\'', '"'));
  }

  JsonNode send(String method, String rest, String body) {
    JsonNode answer = attempt(method, rest, body);
    assertThat(answer.has("error") || answer.path("errors").asBoolean()).as("%s", answer).isFalse();
    return answer;
  }

  void add(List<?> documents) {
    send(
        "POST",
        "/_bulk?refresh=true",
        documents.stream()
            .map(document -> "{\"index\":{}}\n" + JSON.valueToTree(document) + "\n")
            .collect(joining()));
  }

  /** What a search finds as things stand, with no refresh. */
  List<JsonNode> searchable(String query) {
    JsonNode hits = call("POST", "/_search", "{'size': 10000, 'query': " + query + "}").get("hits");
    assertThat(hits.get("hits").size()).isEqualTo(hits.at("/total/value").asInt());
    return hits.get("hits").valueStream().toList();
  }

  List<JsonNode> hits(String query) {
    if (!exists()) {
      return List.of();
    }
    send("POST", "/_refresh", "");
    return searchable(query);
  }

  List<JsonNode> documents() {
    return hits("{'match_all': {}}").stream().map(hit -> hit.get("_source")).toList();
  }

  boolean exists() {
    return !attempt("GET", "", "").has("error");
  }

  @Override
  public void close() {
    attempt("DELETE", "", "");
  }

  private JsonNode attempt(String method, String rest, String body) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + "/" + name + rest))
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build();
    try {
      return JSON.readTree(CLIENT.send(request, HttpResponse.BodyHandlers.ofString()).body());
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
