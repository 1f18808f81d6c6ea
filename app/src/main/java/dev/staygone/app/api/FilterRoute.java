package dev.staygone.app.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.app.config.Token;
import dev.staygone.operations.Operations;
import dev.staygone.search.Viewer;
import dev.staygone.spi.Problem;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Filters the hits of an application's own store against the ledger. */
final class FilterRoute {
  private final Operations operations;

  FilterRoute(Operations operations) {
    this.operations = operations;
  }

  record FilterRequest(
      List<JsonNode> hits, @Nullable List<String> as, @Nullable Boolean unrestricted) {}

  record Filtered(List<JsonNode> hits, int dropped) {}

  Route route() {
    return new Route(
        "POST",
        Route.API + "/filter",
        Token.Role.READER,
        "Keep the hits that are live and readable. Each has 'source' and 'id', and keeps its other keys",
        List.of(ApiRequest.AS, ApiRequest.UNRESTRICTED),
        FilterRequest.class,
        Filtered.class,
        call -> filter(call, call.body(FilterRequest.class)));
  }

  private Filtered filter(ApiRequest call, FilterRequest request) {
    Viewer viewer =
        call.viewer(
            request.as() == null
                ? List.of()
                : request.as().stream().map(name -> ApiRequest.given(name, "as")).toList(),
            Boolean.TRUE.equals(request.unrestricted()));
    List<JsonNode> hits = request.hits();
    if (hits == null
        || !hits.stream()
            .allMatch(
                hit ->
                    hit.path("source").isTextual()
                        && (hit.path("id").isTextual() || hit.path("id").isIntegralNumber()))) {
      throw Problem.badInput(
          "The body needs 'hits', each with a 'source' and an 'id'.",
          "Send {\"hits\": [{\"source\": \"wiki\", \"id\": \"p1\"}]}.");
    }
    Map<String, Set<String>> live = new HashMap<>();
    hits.stream()
        .collect(
            Collectors.groupingBy(
                FilterRoute::source, Collectors.mapping(FilterRoute::id, Collectors.toList())))
        .forEach(
            (source, ids) -> live.put(source, operations.records().filter(source, ids, viewer)));
    List<JsonNode> kept =
        hits.stream()
            .filter(hit -> requireNonNull(live.get(source(hit))).contains(id(hit)))
            .toList();
    return new Filtered(kept, hits.size() - kept.size());
  }

  private static String source(JsonNode hit) {
    return hit.path("source").asText();
  }

  private static String id(JsonNode hit) {
    return hit.path("id").asText();
  }
}
