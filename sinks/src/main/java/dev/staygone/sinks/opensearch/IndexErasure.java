package dev.staygone.sinks.opensearch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Hash;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Erases records from a managed index and reads it back. One instance serves one erasure. */
final class IndexErasure implements ErasableCopy {
  private static final int PAGE = 5000;

  private final OpenSearchApi api;
  private ReadBack beneath = ReadBack.pending("The index has not been merged.");

  IndexErasure(OpenSearchApi api) {
    this.api = api;
  }

  @Override
  public void erase(Set<Hash> keys) {
    beneath = Expunge.run(api);
  }

  @Override
  public boolean erasesBesideDeliveries() {
    return true;
  }

  @Override
  public ReadBack verify(Set<Hash> keys) {
    api.refresh();
    List<String> all = keys.stream().map(Hash::toString).toList();
    // A document with nothing but key and fence has no position.
    JsonNode positions =
        OpenSearchApi.tree(Map.of("value_count", Map.of("field", IndexDocuments.POSITION)));
    for (int from = 0; from < all.size(); from += PAGE) {
      if (KeyAggregation.summarise(
              api, all.subList(from, Math.min(all.size(), from + PAGE)), positions)
          .values()
          .stream()
          .anyMatch(count -> count.path("value").asLong(1) > 0)) {
        return ReadBack.pending("The index still has a document of a record.");
      }
    }
    return beneath.after(
        "After a refresh, a search finds no document of the records but their fences.");
  }
}
