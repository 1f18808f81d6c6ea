package dev.staygone.search;

import dev.staygone.deliver.Delivery;
import dev.staygone.deliver.RegisteredSink;
import dev.staygone.processing.Embedder;
import dev.staygone.registry.SourceRegistry;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Sink;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Searches an index, and checks every hit against the ledger before returning it. */
public final class Search {
  public static final int DEFAULT_LIMIT = 10;
  public static final int MAX_LIMIT = 10_000;

  /** The minimum depth of each ranking, so that the order does not depend on the limit. */
  private static final int FUSION_DEPTH = 50;

  private static final int LONGEST_EMBEDDED_QUERY = 1000;

  private final SourceRegistry registry;
  private final Delivery delivery;

  public Search(SourceRegistry registry, Delivery delivery) {
    this.registry = registry;
    this.delivery = delivery;
  }

  /** A live record's best chunk. */
  public record Hit(String source, String id, String title, String text, float score) {}

  /**
   * The hits, best first.
   *
   * @param warnings why they are by keyword alone, where embeddings are configured
   */
  public record Result(List<Hit> hits, List<Advice> warnings) {}

  public Result search(String query, Viewer viewer, int limit) {
    if (limit < 1 || limit > MAX_LIMIT) {
      throw Problem.badInput(
          "The limit must be from 1 to " + MAX_LIMIT + ".",
          "Leave it out to get " + DEFAULT_LIMIT + " hits.");
    }
    Sink sink =
        delivery.sinks().stream()
            .map(RegisteredSink::sink)
            .filter(one -> one.keywordIndex().isPresent())
            .findFirst()
            .orElseThrow(
                () ->
                    Problem.badInput(
                        "No configured sink can be searched.",
                        "Add one under sinks, as in index: {type: lucene}, then run: staygone sync"));
    Consumer<Predicate<Sink.Match>> byWords =
        offer -> sink.keywordIndex().orElseThrow().search(query, offer);
    Embedder embedder = delivery.embedder().orElse(null);
    Sink.VectorIndex index = sink.vectorIndex().orElse(null);
    if (embedder == null || index == null || query.isBlank()) {
      return new Result(checked(byWords, viewer, limit), List.of());
    }
    float[] vector;
    try {
      vector =
          embedder.embedNow(query.substring(0, Math.min(query.length(), LONGEST_EMBEDDED_QUERY)));
    } catch (Problem outage) {
      Advice warning =
          new Advice("These hits are by keyword alone. " + outage.reason(), outage.nextStep());
      return new Result(checked(byWords, viewer, limit), List.of(warning));
    }
    int depth = Math.max(limit, FUSION_DEPTH);
    List<Hit> near =
        checked(offer -> index.search(vector, embedder.minSimilarity(), offer), viewer, depth);
    return new Result(RankFusion.of(checked(byWords, viewer, depth), near, limit), List.of());
  }

  /** Hits are checked before they are ranked, so that hidden records do not use up the limit. */
  private List<Hit> checked(Consumer<Predicate<Sink.Match>> search, Viewer viewer, int limit) {
    List<Hit> hits = new ArrayList<>();
    search.accept(
        match -> {
          check(match, viewer).ifPresent(hits::add);
          return hits.size() < limit;
        });
    return hits;
  }

  private Optional<Hit> check(Sink.Match match, Viewer viewer) {
    // A source that has left the config is no longer reconciled, so its records are hidden.
    return registry
        .storedAs(match.source())
        .flatMap(
            source ->
                LiveHits.served(source.ledger(), List.of(match.key()), viewer).stream()
                    .filter(record -> record.revision() == match.revision())
                    .map(
                        record ->
                            new Hit(
                                source.name(),
                                record.id(),
                                match.title(),
                                match.text(),
                                match.score()))
                    .findFirst());
  }
}
