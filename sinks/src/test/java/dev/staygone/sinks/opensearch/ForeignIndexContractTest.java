package dev.staygone.sinks.opensearch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.staygone.fixtures.TestServers;
import dev.staygone.spi.ForeignStore;
import dev.staygone.testkit.ForeignFixture;
import dev.staygone.testkit.ForeignRowsFixture;
import dev.staygone.testkit.ForeignStoreContract;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;

/** The contract, under each way in which someone may have mapped the ID and the filter's field. */
class ForeignIndexContractTest {
  @BeforeAll
  static void needServer() {
    TestServers.openSearch();
  }

  @Nested
  class DynamicMapping extends ForeignStoreContract {
    @Override
    protected ForeignFixture newStore() {
      return Shared.mappedAs(
          "{'type': 'text', 'fields': {'keyword': {'type': 'keyword', 'ignore_above': 8}}}");
    }
  }

  @Nested
  class AnalysedTextOnly extends ForeignStoreContract {
    @Override
    protected ForeignFixture newStore() {
      return Shared.mappedAs("{'type': 'text'}");
    }
  }

  @Nested
  class FoldedKeyword extends ForeignStoreContract {
    @Override
    protected ForeignFixture newStore() {
      return Shared.mappedAs("{'type': 'keyword', 'normalizer': 'lowercase'}");
    }
  }

  private record Shared(TestIndex index) implements ForeignRowsFixture {
    static Shared mappedAs(String field) {
      TestIndex index = new TestIndex();
      index.call(
          "PUT",
          "",
          "{'mappings': {'properties': {'metadata.source': %s, 'metadata.site': %s}}}"
              .formatted(field, field));
      return new Shared(index);
    }

    @Override
    public ForeignStore open() {
      return index.foreign(
          Map.of("layout", "langchain", "filter", Map.of("metadata.site", site(true))));
    }

    @Override
    public void add(boolean admitted, List<String> ids) {
      addChunks(admitted, ids.stream().map(id -> new Chunk(id, "words", 1)).toList());
    }

    @Override
    public void addChunks(boolean admitted, List<Chunk> chunks) {
      index.add(chunks.stream().map(chunk -> document(admitted, chunk)).toList());
    }

    @Override
    public void edit(String text, Chunk changed) {
      index.searchable("{'match_all': {}}").stream()
          .filter(hit -> hit.at("/_source/text").asText().equals(text))
          .forEach(
              hit ->
                  index.send(
                      "PUT",
                      "/_doc/" + hit.get("_id").asText() + "?refresh=true",
                      document(true, changed).toString()));
    }

    @Override
    public List<String> dump() {
      return index.searchable("{'match_all': {}}").stream()
          .map(hit -> hit.get("_id") + " " + hit.get("_source"))
          .toList();
    }

    private static ObjectNode document(boolean admitted, Chunk chunk) {
      ObjectNode document = TestIndex.JSON.createObjectNode().put("text", chunk.text());
      document.putArray("vector_field").add(0.1).add(Math.random());
      document
          .putObject("metadata")
          .put("site", site(admitted))
          .put("source", chunk.id())
          .put("page", chunk.page());
      return document;
    }

    @Override
    public List<String> ids(boolean admitted) {
      return index.searchable("{'match_all': {}}").stream()
          .map(hit -> hit.at("/_source/metadata"))
          .filter(metadata -> metadata.get("site").asText().equals(site(admitted)))
          .map(metadata -> metadata.get("source").textValue())
          .toList();
    }

    @Override
    public void lose() {
      index.close();
    }

    @Override
    public boolean exists() {
      return index.exists();
    }

    @Override
    public void close() {
      index.close();
    }

    private static String site(boolean admitted) {
      return admitted ? "wiki" : "Wiki";
    }
  }
}
