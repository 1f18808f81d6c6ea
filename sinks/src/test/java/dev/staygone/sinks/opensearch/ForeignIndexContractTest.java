package dev.staygone.sinks.opensearch;

import dev.staygone.fixtures.TestServers;
import dev.staygone.spi.ForeignStore;
import dev.staygone.testkit.ForeignFixture;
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

  private record Shared(TestIndex index) implements ForeignFixture {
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
      index.add(
          ids.stream()
              .map(
                  id ->
                      TestIndex.JSON
                          .createObjectNode()
                          .put("site", site(admitted))
                          .put("source", id))
              .map(metadata -> Map.of("metadata", metadata))
              .toList());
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
