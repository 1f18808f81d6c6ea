package dev.staygone.sinks.opensearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Sink;
import dev.staygone.spi.VectorSpace;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Creates our index if it is missing, and checks that the one which is there is ours. */
final class IndexClaim {
  static final String LEDGER = "staygone_ledger";
  private static final String START_AGAIN =
      "Name a new index, or delete this one. The next sync fills it from the ledger.";

  private IndexClaim() {}

  /** Returns the index's UUID. */
  static String of(OpenSearchApi api, String ledgerId, @Nullable VectorSpace space) {
    OpenSearchApi.Reply reply = describe(api);
    if (reply.indexIsMissing()) {
      create(api, ledgerId, space);
      reply = describe(api);
    }
    String uuid = check(api, reply, ledgerId, space);
    addMissingMappings(api, reply.body().elements().next().path("mappings"));
    return uuid;
  }

  /**
   * A refusal must not hold up deletions. The index then stores these fields and cannot search
   * them, since it maps nothing by itself.
   */
  private static void addMissingMappings(OpenSearchApi api, JsonNode mappings) {
    ObjectNode missing = IndexDocuments.citationFields();
    mappings.path("properties").fieldNames().forEachRemaining(missing::remove);
    if (!missing.isEmpty()) {
      OpenSearchApi.Reply reply =
          api.send(
              "PUT",
              api.path("/_mapping"),
              OpenSearchApi.bytes(Map.of("_meta", mappings.path("_meta"), "properties", missing)));
      if (reply.status() != 400 && reply.status() != 403) {
        api.accepted(reply);
      }
    }
  }

  /** Returns the ledger that an existing index belongs to, and writes nothing. */
  static Optional<String> owner(OpenSearchApi api, @Nullable VectorSpace space) {
    OpenSearchApi.Reply reply = describe(api);
    if (reply.indexIsMissing()) {
      return Optional.empty();
    }
    String owner = reply.body().findPath("_meta").path(LEDGER).asText();
    check(api, reply, owner, space);
    return Optional.of(owner);
  }

  private static String check(
      OpenSearchApi api, OpenSearchApi.Reply reply, String ledgerId, @Nullable VectorSpace space) {
    JsonNode indexes = api.accepted(reply);
    if (indexes.size() != 1) {
      throw api.unfit("is not a single index", "Check the url, and name one index.");
    }
    JsonNode index = indexes.elements().next();
    String owner = index.at("/mappings/_meta").path(LEDGER).asText();
    if (owner.isEmpty()) {
      throw api.unfit(
          "was not created by Staygone",
          "Name a new index or, to audit this one, add managed: false");
    }
    if (!owner.equals(ledgerId)) {
      throw api.unfit("belongs to another ledger", START_AGAIN);
    }
    String uuid = index.at("/settings/index/uuid").asText();
    if (uuid.isEmpty()) {
      throw api.incomplete();
    }
    int size =
        index.at("/mappings/properties").path(IndexDocuments.VECTOR).path("dimension").asInt();
    if (space != null && size != space.dimensions()) {
      Problem unfit =
          api.unfit(
              "holds %s, and the embeddings have %d dimensions"
                  .formatted(
                      size == 0 ? "no vectors" : "vectors of " + size + " dimensions",
                      space.dimensions()),
              "Add a second sink with a new index, which the next sync fills while this one still gets deletions. Or delete this index.");
      throw Problem.badInput(unfit.reason(), unfit.nextStep(), new Sink.WrongSize(uuid));
    }
    return uuid;
  }

  private static OpenSearchApi.Reply describe(OpenSearchApi api) {
    return api.send("GET", api.path(""), new byte[0]);
  }

  private static void create(OpenSearchApi api, String ledgerId, @Nullable VectorSpace space) {
    ObjectNode index = OpenSearchApi.object();
    // By default an erasure's merge would spare a segment until a tenth of it is deleted.
    ObjectNode settings =
        index.putObject("settings").put("index.merge.policy.expunge_deletes_allowed", 0);
    if (space != null) {
      settings.put("index.knn", true);
      // A refresh, and so a deletion, would wait up to ten seconds for a merge to rebuild a graph.
      settings.put("index.merge_on_flush.enabled", false);
    }
    ObjectNode mappings = index.putObject("mappings").put("dynamic", false);
    mappings.putObject("_meta").put(LEDGER, ledgerId);
    mappings.set("properties", IndexDocuments.fields(space));
    OpenSearchApi.Reply reply = api.send("PUT", api.path(""), OpenSearchApi.bytes(index));
    if (reply.error().equals("resource_already_exists_exception")) {
      return;
    }
    if (reply.status() == 400 && space != null) {
      throw api.unfit(
          "could not be created for vectors of " + space.dimensions() + " dimensions",
          "Check that the cluster has the k-NN plugin, and see its log.");
    }
    api.accepted(reply);
  }
}
