package dev.staygone.content;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChunkerTest {
  @Test
  void shortTextIsOneChunkAndBlankTextIsNone() {
    assertThat(chunk("\n # Note\r\n\r\nOne.  Two. \n")).containsExactly("# Note\r\n\r\nOne.  Two.");
    assertThat(chunk("word ".repeat(90))).hasSize(1);
    assertThat(chunk("word ".repeat(91))).hasSize(2);
    assertThat(chunk(" \n\u00a0".repeat(5000))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n\n", "\r\n\r\n", "\n \t\n", "\f"})
  void prefersParagraphs(String blankLine) {
    String paragraph = "Five words make a sentence. ".repeat(12).strip();

    assertThat(chunk(String.join(blankLine, Collections.nCopies(5, paragraph))))
        .hasSize(5)
        .containsOnly(paragraph);
  }

  @Test
  void prefersSentencesToWrappedLinesAndAbbreviations() {
    assertThat(chunk("This line, e.g. here, is\r\nwrapped and \"ends so.\" ".repeat(100)))
        .hasSizeGreaterThan(9)
        .allMatch(chunk -> chunk.startsWith("This") && chunk.endsWith("so.\""));
    assertThat(chunk("私は東京に住んでいます。".repeat(100)))
        .allMatch(chunk -> chunk.endsWith("。") && chunk.length() < 110);
  }

  @Test
  void textWithoutSpacesIsCutBetweenItsWords() {
    String text = IntStream.range(0, 2000).mapToObj(i -> "w" + i + ",").collect(joining());

    assertThat(chunk(text)).hasSizeGreaterThan(9).allMatch(chunk -> chunk.endsWith(","));
  }

  @ParameterizedTest
  @ValueSource(strings = {"a ", "A. ", "a\n\n", "x", "東", "😀", "."})
  void repetitionStillFillsChunks(String unit) {
    assertThat(chunk(unit.repeat(90_000)).size()).isBetween(90, 1001);
  }

  @Test
  void losesNothingAndKeepsToItsLimits() {
    List<String> pieces =
        List.of(
            "word", " ", " ", " ", ". ", "\n", "\n\n", "\r", "東京", "。", "😀", "𠀀", "e\u0301", "/");
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      StringBuilder built = new StringBuilder();
      for (int i = random.nextInt(800); i > 0; i--) {
        String piece = pieces.get(random.nextInt(pieces.size()));
        built.append(piece.repeat(random.nextInt(60) == 0 ? random.nextInt(1500) : 1));
      }
      String text = built.toString();

      List<String> chunks = chunk(text);

      assertThat(Chunker.chunk(new StringReader(text), Chunker.MAX_WORDS)).isEqualTo(chunks);
      assertThat(String.join("", chunks).replaceAll("\\s", ""))
          .as("seed %d", seed)
          .isEqualTo(text.replaceAll("\\s", ""));
      assertThat(chunks)
          .as("seed %d", seed)
          .allMatch(chunk -> !chunk.isEmpty() && chunk.equals(chunk.strip()))
          .allMatch(chunk -> chunk.length() <= Chunker.MAX_CHARS)
          .allMatch(chunk -> words(chunk).size() <= Chunker.MAX_WORDS)
          .allMatch(chunk -> UTF_8.newEncoder().canEncode(chunk));
    }
  }

  @Test
  void neverSplitsAWordThatFits() {
    for (int seed = 0; seed < 100; seed++) {
      Random random = new Random(seed);
      List<String> words =
          IntStream.range(0, 300)
              .mapToObj(i -> "x".repeat(1 + random.nextInt(i % 20 == 0 ? Chunker.MAX_CHARS : 9)))
              .toList();

      assertThat(words(String.join(" ", chunk(String.join(" ", words)))))
          .as("seed %d", seed)
          .isEqualTo(words);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ".", ".\n\n"})
  void editChangesFewChunks(String stop) {
    int edits = 100;
    int changed = 0;
    for (int seed = 0; seed < edits; seed++) {
      Random random = new Random(seed);
      List<String> sentences =
          Stream.generate(() -> sentence(random) + stop)
              .limit(500)
              .collect(Collectors.toCollection(ArrayList::new));
      Set<String> before = new HashSet<>(chunk(String.join(" ", sentences)));
      sentences.add(random.nextInt(50), sentence(random) + stop);

      Set<String> fresh = new HashSet<>(chunk(String.join(" ", sentences)));
      fresh.removeAll(before);

      assertThat(before).hasSizeGreaterThan(90);
      assertThat(fresh).as("seed %d", seed).hasSizeBetween(1, 12);
      changed += fresh.size();
    }
    assertThat(changed).isLessThan(edits * 3);
  }

  private static String sentence(Random random) {
    return random
        .ints(5 + random.nextInt(20), 0, 5000)
        .mapToObj(i -> "W" + i)
        .collect(joining(" "));
  }

  private static List<String> words(String text) {
    return List.of(text.split("\\s+", -1));
  }

  private static List<String> chunk(String text) {
    return Chunker.chunk(text, Chunker.MAX_WORDS);
  }
}
