package dev.staygone.content.embed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalEmbedderTest {
  private static LocalEmbedder embedder;

  @BeforeAll
  static void open(@TempDir Path folder) {
    embedder = new LocalEmbedder(folder, 0.3f);
  }

  @AfterAll
  static void close() {
    embedder.close();
  }

  @Test
  void meaningIsNearerThanTheFloorAndTheUnrelatedIsNot() {
    float[] query = embedder.embedNow("how do I get my money back");
    List<float[]> texts =
        embedder.embed(
            List.of(
                "Refunds are paid within thirty days.", "The office cat sleeps on the printer."));

    assertThat(query).hasSize(embedder.space().dimensions());
    assertThat(dot(query, query)).isCloseTo(1, within(1e-4));
    assertThat(dot(query, texts.get(0))).isGreaterThan(0.3);
    assertThat(dot(query, texts.get(1))).isLessThan(0.15);
    assertThat(System.getProperty("OPT_OUT_TRACKING")).isEqualTo("true");
  }

  @ParameterizedTest
  @ValueSource(strings = {"xq7z_kv9 ", "東京都", "a.b,", "한국어 ", "😀-"})
  void piecesFitLoseNothingAndAreReadToTheirEnd(String unit) {
    String chunk = unit.repeat(90).strip();
    assertThat(embedder.tokens(chunk).length).isGreaterThan(128);

    List<String> pieces = embedder.fit(chunk + " apple");

    assertThat(pieces).allMatch(piece -> embedder.tokens(piece).length <= 128);
    assertThat(String.join("", pieces).replace(" ", ""))
        .isEqualTo(chunk.replace(" ", "") + "apple");
    String last = pieces.get(pieces.size() - 1);
    assertThat(embedder.embedNow(last))
        .isNotEqualTo(embedder.embedNow(last.replace("apple", "train")));
  }

  @Test
  void chunkIsSplitOnlyPastTheLimit() {
    assertThat(embedder.fit("word ".repeat(126).strip())).hasSize(1);
    assertThat(embedder.fit("word ".repeat(127).strip())).hasSize(2);
  }

  @Test
  void textWithNoTokensOrTooManyStillHasAVector() {
    for (String text : List.of("\u200b", "\0", "half \ud83d", "long ".repeat(2000))) {
      float[] vector = embedder.embedNow(text);
      assertThat(dot(vector, vector)).isCloseTo(1, within(1e-4));
    }
  }

  private static double dot(float[] one, float[] other) {
    return IntStream.range(0, one.length).mapToDouble(i -> one[i] * other[i]).sum();
  }
}
