package dev.staygone.search;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Merges rankings by reciprocal rank, since keyword scores and cosines cannot be compared. */
final class RankFusion {
  /** A larger value favors a hit that is in both rankings over the top hit of one. */
  private static final float DAMPING = 60;

  private RankFusion() {}

  /** A record in both rankings keeps its keyword chunk. Ties also go to the keyword ranking. */
  static List<Search.Hit> of(List<Search.Hit> byWords, List<Search.Hit> byMeaning, int limit) {
    Map<List<String>, Search.Hit> fused = new LinkedHashMap<>();
    for (List<Search.Hit> ranking : List.of(byWords, byMeaning)) {
      for (int rank = 0; rank < ranking.size(); rank++) {
        Search.Hit hit = ranking.get(rank);
        fused.merge(
            List.of(hit.source(), hit.id()),
            scored(hit, 1 / (DAMPING + rank + 1)),
            (first, second) -> scored(first, first.score() + second.score()));
      }
    }
    return fused.values().stream()
        .sorted(Comparator.comparingDouble(Search.Hit::score).reversed())
        .limit(limit)
        .toList();
  }

  private static Search.Hit scored(Search.Hit hit, float score) {
    return new Search.Hit(hit.source(), hit.id(), hit.title(), hit.text(), score);
  }
}
