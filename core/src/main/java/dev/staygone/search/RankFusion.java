package dev.staygone.search;

import dev.staygone.spi.Hash;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Merges rankings by reciprocal rank, since keyword scores and cosines cannot be compared. */
final class RankFusion {
  /** A larger value favors a hit that is in both rankings over the top hit of one. */
  private static final float DAMPING = 2;

  /** More than any place in both rankings is worth. */
  private static final float EXACT = 1;

  private RankFusion() {}

  /**
   * A record in both rankings keeps its keyword chunk. Ties also go to the keyword ranking. Exact
   * matches stay first and in their order, since a model takes one identifier for another.
   *
   * @param wordsRequired whether a record that matches only by meaning is left out
   */
  static List<CheckedMatch> of(
      List<CheckedMatch> byWords, List<CheckedMatch> byMeaning, boolean wordsRequired, int limit) {
    Map<Hash, CheckedMatch> fused = new LinkedHashMap<>();
    for (int rank = 0; rank < byWords.size(); rank++) {
      CheckedMatch hit = byWords.get(rank);
      fused.put(hit.match().key(), hit.scored(worth(rank) + (hit.match().exact() ? EXACT : 0)));
    }
    for (int rank = 0; rank < byMeaning.size(); rank++) {
      CheckedMatch hit = byMeaning.get(rank);
      CheckedMatch known = fused.get(hit.match().key());
      if (known == null && !wordsRequired) {
        fused.put(hit.match().key(), hit.scored(worth(rank)));
      } else if (known != null && !known.match().exact()) {
        fused.put(hit.match().key(), known.scored(known.score() + worth(rank)));
      }
    }
    return fused.values().stream()
        .sorted(Comparator.comparingDouble(CheckedMatch::score).reversed())
        .limit(limit)
        .toList();
  }

  private static float worth(int rank) {
    return 1 / (DAMPING + rank + 1);
  }
}
