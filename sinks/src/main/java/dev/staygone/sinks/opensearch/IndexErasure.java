package dev.staygone.sinks.opensearch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.spi.Copy;
import dev.staygone.spi.Hash;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Our index as a copy, for one erasure. */
final class IndexErasure implements Copy {
  private static final int PAGE = 5000;

  private final Api api;
  private boolean merged;

  IndexErasure(Api api) {
    this.api = api;
  }

  @Override
  public void erase(Set<Hash> keys) {
    api.refresh();
    // The flush lets the translog go, and the merge the old documents.
    merged = isAllowed("/_flush") && isAllowed("/_forcemerge?only_expunge_deletes=true");
  }

  /** A hosted cluster may never permit these, which must not keep a request pending for good. */
  private boolean isAllowed(String action) {
    Api.Reply reply = api.send("POST", api.path(action), new byte[0]);
    if (reply.status() == 403) {
      return false;
    }
    api.complete(api.accepted(reply));
    return true;
  }

  @Override
  public ReadBack verify(Set<Hash> keys) {
    api.refresh();
    List<String> all = keys.stream().map(Hash::toString).toList();
    // A document with nothing but key and fence has no position.
    JsonNode positions = Api.tree(Map.of("value_count", Map.of("field", Rows.POSITION)));
    for (int from = 0; from < all.size(); from += PAGE) {
      if (ByKey.summarise(api, all.subList(from, Math.min(all.size(), from + PAGE)), positions)
          .values()
          .stream()
          .anyMatch(count -> count.path("value").asLong(1) > 0)) {
        return ReadBack.pending("The index still has a document of a record.");
      }
    }
    return ReadBack.clean(
        Check.QUERY,
        "After a refresh, a search finds no document of the records but their fences. "
            + (merged
                ? "The index was flushed, and asked to expunge its deleted documents."
                : "The cluster did not permit a flush and a merge."),
        "The bytes in the cluster's segments, where it retains overwritten documents for its replicas' recovery, and its snapshots.");
  }
}
