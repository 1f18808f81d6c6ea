package dev.staygone.sinks.chroma;

import dev.staygone.fixtures.TestServers;
import dev.staygone.spi.ForeignStore;
import dev.staygone.testkit.ForeignFixture;
import dev.staygone.testkit.ForeignRowsFixture;
import dev.staygone.testkit.ForeignStoreContract;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

class ForeignCollectionContractTest extends ForeignStoreContract {
  @Override
  protected ForeignFixture newStore() {
    return new Shared(TestCollection.missing(TestServers.chroma()).create());
  }

  private record Shared(TestCollection collection) implements ForeignRowsFixture {
    @Override
    public ForeignStore open() {
      return TestCollection.foreign(
          Map.of(
              "url",
              collection.url(),
              "collection",
              collection.name(),
              "filter",
              Map.of("site", site(true))));
    }

    @Override
    public void add(boolean admitted, List<String> ids) {
      addChunks(admitted, ids.stream().map(id -> new Chunk(id, "text", 1)).toList());
    }

    @Override
    public void addChunks(boolean admitted, List<Chunk> chunks) {
      collection.upsert(
          chunks.stream()
              .map(chunk -> row(UUID.randomUUID().toString(), admitted, chunk))
              .toList());
    }

    @Override
    public void edit(String text, Chunk changed) {
      collection.upsert(
          rows(true)
              .filter(row -> row.document().equals(text))
              .map(row -> row(row.id(), true, changed))
              .toList());
    }

    @Override
    public List<String> dump() {
      return collection.rows().stream()
          .map(
              row ->
                  row.id()
                      + row.document()
                      + row.embedding()
                      + TestCollection.JSON.convertValue(row.metadata(), TreeMap.class))
          .toList();
    }

    @Override
    public List<String> ids(boolean admitted) {
      return rows(admitted).map(row -> row.metadata().path("source").textValue()).toList();
    }

    @Override
    public void lose() {
      collection.drop();
    }

    @Override
    public boolean exists() {
      return collection.exists();
    }

    @Override
    public void close() {
      collection.drop();
    }

    private Stream<TestCollection.Stored> rows(boolean admitted) {
      return collection.rows().stream()
          .filter(row -> row.metadata().get("site").asText().equals(site(admitted)));
    }

    private static TestCollection.Stored row(String key, boolean admitted, Chunk chunk) {
      Map<String, Object> metadata =
          new HashMap<>(
              Map.of(
                  "site",
                  site(admitted),
                  "page",
                  chunk.page(),
                  "score",
                  1.0,
                  "tags",
                  List.of("b", "a"),
                  "indexed_at",
                  System.nanoTime()));
      if (chunk.id() != null) {
        metadata.put("source", chunk.id());
      }
      return TestCollection.row(key, chunk.text(), metadata);
    }

    private static String site(boolean admitted) {
      return admitted ? "wiki" : "Wiki";
    }
  }
}
