package dev.staygone.deliver;

import dev.staygone.mirror.Mirrors;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Sink;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Searches an index, and believes none of its hits until the ledger agrees. */
public final class Search {
  public static final int DEFAULT_LIMIT = 10;
  public static final int MAX_LIMIT = 10_000;

  private final Mirrors mirrors;
  private final List<Destination> destinations;

  public Search(Mirrors mirrors, List<Destination> destinations) {
    this.mirrors = mirrors;
    this.destinations = destinations;
  }

  /** A live record's best chunk. */
  public record Hit(String source, String id, String title, String text, float score) {}

  /** The hits, best first. */
  public record Result(List<Hit> hits) {}

  /** With no principals, everything live may be found. */
  public Result search(String query, List<String> principals, int limit) {
    if (limit < 1 || limit > MAX_LIMIT) {
      throw Problem.badInput(
          "The limit must be from 1 to " + MAX_LIMIT + ".",
          "Leave it out to get " + DEFAULT_LIMIT + " hits.");
    }
    Sink.Index index =
        destinations.stream()
            .flatMap(to -> to.sink().index().stream())
            .findFirst()
            .orElseThrow(
                () ->
                    Problem.badInput(
                        "No configured sink can be searched.",
                        "Add one under sinks, as in index: {type: lucene}, then run: staygone sync"));
    List<Hit> hits = new ArrayList<>();
    index.search(
        query,
        match -> {
          check(match, principals).ifPresent(hits::add);
          return hits.size() < limit;
        });
    return new Result(hits);
  }

  private Optional<Hit> check(Sink.Match match, List<String> principals) {
    // A source that has left the config is no longer reconciled, so nothing vouches for its
    // records.
    return mirrors
        .find(match.source())
        .flatMap(mirror -> mirror.ledger().read(tables -> tables.records().find(match.key())))
        .filter(record -> record.isLive() && record.revision() == match.revision())
        .filter(record -> principals.isEmpty() || record.readers().admitsAny(principals))
        .map(
            record ->
                new Hit(match.source(), record.id(), match.title(), match.text(), match.score()));
  }
}
