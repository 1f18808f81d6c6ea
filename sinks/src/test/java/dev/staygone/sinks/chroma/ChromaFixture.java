package dev.staygone.sinks.chroma;

import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Sink;
import dev.staygone.spi.VectorSpace;
import dev.staygone.testkit.SinkFixture;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The two collections of a managed sink. */
record ChromaFixture(OwnServer server, TestCollection rows, TestCollection fences)
    implements SinkFixture, SinkFixture.Damage {
  static ChromaFixture on(OwnServer server) {
    TestCollection rows = TestCollection.missing(server.url());
    return new ChromaFixture(
        server, rows, new TestCollection(server.url(), rows.name() + ".staygone-fences"));
  }

  @Override
  public Sink open() {
    return open(Map.of("url", server.url(), "path", server.folder.toString()), SPACE);
  }

  Sink open(Map<String, String> place, VectorSpace space) {
    Map<String, String> values = new HashMap<>(place);
    values.put("collection", rows.name());
    ChromaSinkType type = new ChromaSinkType();
    return type.open(
        "ours",
        Settings.of("sinks.ours", values, Path.of("")).checked(type.options()),
        new ConnectorContext(Path.of("data"), Clock.systemUTC(), space));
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
    return rowsOf(key).stream().map(TestCollection.Stored::document).toList();
  }

  @Override
  public List<float[]> vectors(Hash key) {
    return rowsOf(key).stream()
        .map(row -> TestCollection.JSON.convertValue(row.embedding(), float[].class))
        .toList();
  }

  @Override
  public List<String> values() {
    List<String> values = new ArrayList<>();
    for (TestCollection collection : List.of(rows, fences)) {
      for (TestCollection.Stored row : collection.rows()) {
        values.addAll(List.of(row.id(), String.valueOf(row.document())));
        row.metadata()
            .forEach(value -> values.add(value.isArray() ? value.toString() : value.asText()));
      }
    }
    return values;
  }

  @Override
  public void lose() {
    rows.drop();
    fences.drop();
  }

  /** Chroma never gets rid of everything by itself. */
  @Override
  public void hurry() {
    try {
      server.rebuild(rows, fences);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Optional<Damage> damage() {
    return Optional.of(this);
  }

  @Override
  public void dropChunk(Hash key, int position) {
    rows.delete(rowsOf(key).get(position).id());
  }

  @Override
  public Runnable backUp(Hash key) {
    List<TestCollection.Stored> copy = rowsOf(key);
    return () -> {
      rowsOf(key).forEach(row -> rows.delete(row.id()));
      rows.upsert(copy);
    };
  }

  private List<TestCollection.Stored> rowsOf(Hash key) {
    return rows.rows().stream()
        .filter(row -> row.metadata().path("key").asText().equals(key.toString()))
        .sorted(Comparator.comparingInt(row -> row.metadata().path("position").asInt()))
        .toList();
  }
}
