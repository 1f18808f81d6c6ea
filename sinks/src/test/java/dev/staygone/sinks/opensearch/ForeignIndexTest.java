package dev.staygone.sinks.opensearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.staygone.fixtures.TestServers;
import dev.staygone.spi.ForeignStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForeignIndexTest {
  @AutoClose private final TestIndex index = new TestIndex();

  @BeforeAll
  static void needServer() {
    TestServers.openSearch();
  }

  @ParameterizedTest
  @CsvSource({"langchain, source", "llamaindex, doc_id"})
  void layoutFindsItsIdInADynamicMapping(String layout, String field) {
    String tooLongForItsKeyword = "a/".repeat(200);
    index.add(
        Stream.of("a.md", "A.md", tooLongForItsKeyword)
            .map(id -> Map.of("text", "words", "metadata", Map.of(field, id)))
            .toList());
    ForeignStore store = index.foreign(Map.of("layout", layout));

    store.remove(List.of("a.md", tooLongForItsKeyword));

    assertThat(scan(store)).containsExactly("A.md");
  }

  @Test
  void idCanBeJoinedFromAFolderAndAName() {
    index.add(
        List.of(
            Map.of("metadata", Map.of("absolute_directory_path", "/srv", "file_name", "a.md")),
            Map.of("metadata", Map.of("absolute_directory_path", "/srv/sub", "file_name", "a.md")),
            Map.of("metadata", Map.of("absolute_directory_path", "/srv", "file_name", "odd/b.md")),
            Map.of("metadata", Map.of("file_name", "a.md"))));
    ForeignStore store = index.foreign(Map.of("layout", "langchain4j"));

    store.remove(List.of("/srv/a.md", "/srv/odd/b.md", "a.md"));

    assertThat(scan(store)).containsExactlyInAnyOrder("/srv/sub/a.md", null);
  }

  @Test
  void documentIdCanBeTheIdAndRoutingIsFollowed() {
    index.call("PUT", "", "{'settings': {'number_of_shards': 3}}");
    for (String id : List.of("a", "b", "c", "A")) {
      index.send("PUT", "/_doc/" + id + "?routing=tenant", "{}");
    }
    ForeignStore store = index.foreign(Map.of("id_field", "_id"));

    store.remove(List.of("a", "b", "c"));

    assertThat(scan(store)).containsExactly("A");
  }

  @Test
  void numbersAndDottedKeysAreReadAndARowOfSeveralIdsIsSpared() {
    index.add(
        List.of(
            Map.of("page.id", 7, "live", true),
            Map.of("page", Map.of("id", List.of(8)), "live", true),
            Map.of("page", Map.of("id", List.of(7, 9)), "live", true),
            Map.of("page.id", 7, "live", false)));
    ForeignStore store =
        index.foreign(Map.of("id_field", "page.id", "filter", Map.of("live", "true")));
    assertThat(scan(store)).containsExactlyInAnyOrder("7", "8", null);

    store.remove(List.of("7", "08"));
    store.remove(List.of("not a number"));

    assertThat(scan(store)).containsExactlyInAnyOrder("8", null);
    assertThat(index.documents()).hasSize(3);
  }

  @Test
  void deletionThatTheIndexRefusesIsAProblem() {
    index.add(List.of(Map.of("id", "a")));
    index.call("PUT", "/_settings", "{'index.blocks.write': true}");

    assertThatThrownBy(() -> index.foreign(Map.of("id_field", "id")).remove(List.of("a")))
        .hasMessageContaining("still holds");
  }

  @Test
  void documentThatGetsAnotherIdDuringARemovalIsSpared() throws Exception {
    index.call("PUT", "/_doc/row", "{'id': 'ghost'}");
    try (Relay relay = new Relay(index.url)) {
      relay.before =
          path -> {
            if (path.contains("/_bulk")) {
              index.call("PUT", "/_doc/row", "{'id': 'live'}");
            }
          };
      ForeignStore store = index.foreign(Map.of("url", relay.url(), "id_field", "id"));

      store.remove(List.of("ghost"));

      assertThat(scan(store)).containsExactly("live");
    }
  }

  private static List<String> scan(ForeignStore store) {
    List<String> ids = new ArrayList<>();
    store.scan(ids::add);
    return ids;
  }
}
