package dev.staygone.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.staygone.fixtures.TestServers;
import dev.staygone.sinks.opensearch.OpenSearchSinkType;
import dev.staygone.spi.SinkType;
import dev.staygone.spi.internal.EnumNames;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** An OpenSearch index, loaded with an ID and a text for each chunk, and refreshed once. */
final class OpenSearchTarget implements Target {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int DOCUMENTS = 5000;

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final String url = TestServers.openSearch();
  private final String prefix = "bench-" + UUID.randomUUID() + "-";

  @Override
  public SinkType type() {
    return new OpenSearchSinkType();
  }

  @Override
  public Map<String, ?> settings(Place place) {
    return Map.of("url", url, "index", prefix + EnumNames.of(place), "timeout", "5m");
  }

  @Override
  public List<Load> load(List<Item> items) {
    long start = System.nanoTime();
    StringBuilder lines = new StringBuilder();
    int documents = 0;
    for (Item item : items) {
      for (int i = 0; i < item.chunks().size(); i++) {
        lines
            .append("{\"index\":{\"_id\":\"")
            .append(item.id())
            .append('-')
            .append(i)
            .append("\"}}\n");
        lines
            .append(JSON.createObjectNode().put("id", item.id()).put("text", item.chunks().get(i)))
            .append('\n');
        if (++documents % DOCUMENTS == 0) {
          flush(lines);
        }
      }
    }
    flush(lines);
    call("POST", Place.PLAIN, "/_refresh", "");
    long nanos = System.nanoTime() - start;
    Target.requireCount(call("GET", Place.PLAIN, "/_count", "").path("count").asLong(), documents);
    return List.of(new Load("_bulk", nanos));
  }

  @Override
  public void close() {
    for (Place place : Place.values()) {
      call("DELETE", place, "", "");
    }
  }

  private void flush(StringBuilder lines) {
    if (!lines.isEmpty()) {
      call("POST", Place.PLAIN, "/_bulk?filter_path=errors", lines.toString());
      lines.setLength(0);
    }
  }

  private JsonNode call(String method, Place place, String rest, String body) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + "/" + prefix + EnumNames.of(place) + rest))
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build();
    try {
      return JSON.readTree(client.send(request, HttpResponse.BodyHandlers.ofByteArray()).body());
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
