package dev.staygone.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.spi.ChunkPlace;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RankFusionTest {
  private static List<CheckedMatch> ranking(String... ids) {
    return Stream.of(ids)
        .map(
            id -> {
              Hash key = Hash.of(Arrays.copyOf(id.getBytes(UTF_8), 16));
              var match =
                  new Sink.Match(
                      key, "docs", 1, "", "", 1, 0, ChunkPlace.NONE, id.startsWith("exact"));
              return new CheckedMatch("docs", id, Citation.of(Map.of()), match, 1);
            })
        .toList();
  }

  @Test
  void exactMatchesStayFirstAndInTheirOrder() {
    assertThat(
            RankFusion.of(
                ranking("exact1", "exact2", "words", "both"),
                ranking("both", "exact2", "meaning"),
                false,
                10))
        .extracting(CheckedMatch::id)
        .containsExactly("exact1", "exact2", "both", "words", "meaning");
  }

  @Test
  void withAPhraseMeaningOnlyChangesTheOrder() {
    assertThat(RankFusion.of(ranking("words", "both"), ranking("meaning", "both"), true, 10))
        .extracting(CheckedMatch::id)
        .containsExactly("both", "words");
    assertThat(RankFusion.of(ranking(), ranking("meaning"), true, 10)).isEmpty();
  }
}
