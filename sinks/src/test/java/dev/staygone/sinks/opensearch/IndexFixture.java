package dev.staygone.sinks.opensearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import dev.staygone.testkit.SinkFixture;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Our own index, read directly. */
record IndexFixture(TestIndex index) implements SinkFixture, SinkFixture.Damage {
  @Override
  public Sink open() {
    return index.sink(SPACE, Map.of());
  }

  @Override
  public boolean keepsFields() {
    return true;
  }

  @Override
  public boolean keepsFence() {
    return true;
  }

  @Override
  public List<String> chunks(Hash key) {
    return rows(key).stream().map(hit -> hit.at("/_source/text").asText()).toList();
  }

  @Override
  public List<float[]> vectors(Hash key) {
    return rows(key).stream()
        .map(hit -> TestIndex.JSON.convertValue(hit.at("/_source/vector"), float[].class))
        .toList();
  }

  @Override
  public List<String> values() {
    return index.documents().stream()
        .flatMap(JsonNode::valueStream)
        .flatMap(value -> value.isArray() ? value.valueStream() : Stream.of(value))
        .map(value -> value.isObject() ? value.toString() : value.asText())
        .toList();
  }

  @Override
  public void lose() {
    index.close();
  }

  @Override
  public Optional<Damage> damage() {
    return Optional.of(this);
  }

  @Override
  public void dropChunk(Hash key, int position) {
    index.send("DELETE", "/_doc/" + rows(key).get(position).get("_id").asText(), "");
  }

  @Override
  public Runnable backUp(Hash key) {
    List<JsonNode> copies = rows(key);
    return () -> {
      for (JsonNode copy : copies) {
        String path = "/_doc/" + copy.get("_id").asText();
        ObjectNode row = (ObjectNode) copy.get("_source");
        row.set("fence", index.send("GET", path, "").at("/_source/fence"));
        index.send("PUT", path, row.toString());
      }
    };
  }

  @Override
  public void close() {
    index.close();
  }

  private List<JsonNode> rows(Hash key) {
    return index.hits("{'term': {'key': '" + key + "'}}").stream()
        .filter(hit -> hit.get("_source").has("text"))
        .sorted(Comparator.comparing(hit -> hit.at("/_source/position").asInt()))
        .toList();
  }
}
