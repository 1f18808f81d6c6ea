package dev.staygone.content;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.processing.ContentProcessor.Chunks;
import dev.staygone.spi.Body;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class DocumentChunksTest {
  private static final TextProcessor PROCESSOR = new TextProcessor();

  @Test
  void chunksFollowHeadings() {
    Chunks cut =
        cut(
            "a.md",
            "# Handbook\n## Leave\nAsk *early*.\n### Sick\n"
                + "Call in first. ".repeat(40)
                + "\n## Pay {#pay}\nMonthly.");

    assertThat(cut.title()).isEqualTo("Handbook");
    assertThat(cut.chunks()).startsWith("Handbook\nLeave\nAsk early.").endsWith("Pay\nMonthly.");
    assertThat(cut.chunks().get(1)).startsWith("Sick\nCall in first.");
    assertThat(cut.places().stream().map(place -> String.join("/", place.headings())))
        .containsExactly(
            "Handbook/Leave", "Handbook/Leave/Sick", "Handbook/Leave/Sick", "Handbook/Pay");
    assertThat(Chunks.ofFlattened(cut.flattened())).isEqualTo(cut);
  }

  @Test
  void markdownGivesWhatAReaderSees() {
    Chunks cut =
        cut(
            "a.md",
            """
            ---
            title: "Routers: a guide"
            layout: post
            tags: [network, setup]
            ---
            See [the **man**ual][m] ![the ports](data:image/png;base64,AAAA) or <b>ask</b><!-- no --> <your-name>.

            3. Run `a_b *c*`

            ```java
            if (x) {
                # y();
            }
            ```
            <div class="note"><script>hidden</script>Caf&eacute;</div>

            [m]: https://example.com/manual
            """);

    assertThat(cut.title()).isEqualTo("Routers: a guide");
    assertThat(cut.chunks())
        .containsExactly(
            "Routers: a guide\n\nnetwork, setup\n\nSee the manual the ports or ask <your-name>.\n\n3. Run a_b *c*\n\nif (x) {\n    # y();\n}\n\nCafé");
  }

  @Test
  void aRuleAtTheStartIsNoFrontMatter() {
    assertThat(cut("a.md", "---\nFirst words.\n\n---\nMore.").chunks())
        .containsExactly("First words.\n\nMore.");
    assertThat(cut("a.md", "---\nNote: never closed").chunks())
        .containsExactly("Note: never closed");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {"a.md#'|'", "a.csv#','", "a.csv#';'", "a.tsv#'\t'"})
  void everyChunkOfATableHasItsHeader(String name, String separator) {
    List<String> rows =
        IntStream.range(0, 300).mapToObj(i -> "part" + i + " | " + i + " kg").toList();
    String head = name.equals("a.md") ? "Part | Weight\n--- | ---\n" : "Part | Weight\n";
    Chunks cut = cut(name, (head + String.join("\n", rows)).replace(" | ", separator));
    Chunks edited =
        cut(name, (head + "new | row\n" + String.join("\n", rows)).replace(" | ", separator));

    assertThat(cut.chunks())
        .hasSizeGreaterThan(10)
        .allMatch(chunk -> chunk.startsWith("Part | Weight\npart"));
    assertThat(String.join("\n", cut.withoutRepeats()))
        .isEqualTo("Part | Weight\n" + String.join("\n", rows));
    assertThat(edited.chunks().stream().filter(chunk -> !cut.chunks().contains(chunk)))
        .hasSizeLessThan(5);
  }

  @Test
  void aBrokenCsvFileIsPlainText() {
    assertThat(cut("a.csv", "a,b\n1,\"open").chunks()).containsExactly("a,b\n1,\"open");
  }

  @Test
  void anyBlocksKeepTheirWordsInOrderAndWithinTheSize() {
    Random random = new Random(1);
    for (int run = 0; run < 200; run++) {
      int most = 20 + random.nextInt(100);
      ChunkSize size = new ChunkSize(most, random.nextBoolean() ? 0 : random.nextInt(most / 2 + 1));
      List<Block> blocks = new ArrayList<>();
      int page = 1;
      for (int i = 0; i < 25; i++) {
        Block.Kind kind = List.of(Block.Kind.values()).get(1 + random.nextInt(4));
        page += random.nextInt(8) / 7;
        String prefix = "p" + page + "w" + "x".repeat(random.nextInt(12));
        String text =
            random
                .ints(1 + random.nextInt(random.nextBoolean() ? 6 : 150), 0, 999)
                .mapToObj(word -> prefix + word)
                .collect(Collectors.joining(kind.name().startsWith("TABLE") ? " | " : " "));
        blocks.add(
            new Block(kind, text, kind == Block.Kind.HEADING ? 1 + random.nextInt(3) : 0, page));
      }

      Chunks cut = BlockChunker.ofBlocks(blocks, size);

      assertThat(words(cut.withoutRepeats()))
          .isEqualTo(words(blocks.stream().map(Block::text).toList()));
      for (int i = 0; i < cut.chunks().size(); i++) {
        String onPage = "p" + cut.places().get(i).page() + "w";
        assertThat(words(List.of(cut.chunks().get(i)))).hasSizeLessThanOrEqualTo(most);
        assertThat(cut.chunks().get(i)).hasSizeLessThanOrEqualTo(Chunker.charactersFor(most));
        assertThat(words(List.of(cut.withoutRepeats().get(i))))
            .allMatch(word -> word.startsWith(onPage));
      }
    }
  }

  @Test
  void overlapRepeatsTheEndOfTheChunkBefore() {
    String text = IntStream.range(0, 100).mapToObj(i -> "w" + i).collect(Collectors.joining(" "));
    Chunks cut = (Chunks) new TextProcessor(new ChunkSize(20, 3)).process(new Body.Text(text));

    List<String> first = words(cut.chunks().subList(0, 1));
    assertThat(words(cut.chunks().subList(1, 2)).subList(0, 3))
        .isEqualTo(first.subList(first.size() - 3, first.size()));
    assertThat(String.join(" ", cut.withoutRepeats())).isEqualTo(text);
  }

  @Test
  void aFieldIsUtf8AndNeedsNoParserProcess() {
    Body.Document field =
        Body.Document.html("%PDF-1 <meta charset=koi8-r><p>The <b>caf</b>é<td>opens");

    assertThat(PROCESSOR.isCostly(field)).isFalse();
    assertThat(((Chunks) PROCESSOR.process(field)).chunks())
        .singleElement()
        .asString()
        .contains("The café");
  }

  @Test
  void aLargeInlinePictureIsLeftOut() {
    assertThat(
            cut(
                    "a.md",
                    "Plug it in.\n\n![ports](data:image/png;base64," + "QUJD".repeat(100_000) + ")")
                .chunks())
        .containsExactly("Plug it in.\n\nports");
  }

  @Test
  void hostileMarkdownKeepsItsLastWord() {
    List<String> starts =
        List.of(
            "> ".repeat(20_000),
            "- ".repeat(20_000),
            "[".repeat(20_000) + "](x)".repeat(5_000),
            "*a **a ".repeat(4_000) + " a** a*".repeat(4_000),
            "<div>".repeat(5_000),
            "|a".repeat(5_000) + "\n" + "|-".repeat(5_000) + "\n" + "|b\n".repeat(5_000));
    for (String start : starts) {
      assertThat(cut("a.md", start + " closingword").chunks())
          .last()
          .asString()
          .endsWith("closingword");
    }
  }

  private static Chunks cut(String name, String text) {
    return (Chunks) PROCESSOR.process(new Body.Document(name, text.getBytes(UTF_8)));
  }

  private static List<String> words(List<String> texts) {
    return Pattern.compile("\\w+")
        .matcher(String.join(" ", texts))
        .results()
        .map(MatchResult::group)
        .toList();
  }
}
