package dev.staygone.sinks.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StableMetadataTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "creation_date",
        "last_modified_date",
        "last_accessed_date",
        "last_modified",
        "indexed_at",
        "createdAt",
        "moddate",
        "parent_document_id"
      })
  void whatARunMakesUpIsLeftOut(String name) {
    assertThat(StableMetadata.of(Map.of(name, "x", "page", 1))).isEqualTo("{\"page\":1}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id",
        "doc_id",
        "index",
        "start_index",
        "tenant_id",
        "effective_date",
        "timestamp",
        "model",
        "location"
      })
  void whatMayTellTwoRowsApartIsKept(String name) {
    assertThat(StableMetadata.of(Map.of(name, "x"))).contains(name);
  }

  @Test
  void llamaIndexsDocumentIdsGoAndTheRestIsSorted() {
    assertThat(
            StableMetadata.of(
                Map.of("z", Map.of("node_id", 1), "doc_id", "x", "_node_content", "{}", "a", 1)))
        .isEqualTo("{\"a\":1,\"z\":{\"node_id\":1}}");
  }
}
