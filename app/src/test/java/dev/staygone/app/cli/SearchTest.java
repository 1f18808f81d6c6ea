package dev.staygone.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.app.Home;
import dev.staygone.fixtures.FakeEmbeddings;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SearchTest {
  private static final String CATALOG = "sources: {catalog: {type: push}}";

  @RegisterExtension final Home home = new Home();

  private List<String> passageHeadings(String... options) {
    String[] args =
        Stream.concat(Stream.of("search", "doctor"), Stream.of(options)).toArray(String[]::new);
    return home.json(0, args)
        .at("/hits/0/passages")
        .valueStream()
        .map(passage -> passage.at("/headings/1").asText())
        .toList();
  }

  @Test
  void aHitHasItsHeadingsAndOnRequestMoreChunks() {
    String filler = " Some more words follow here.".repeat(14);
    home.write(
        "docs/leave.md",
        "# Leave\n\n"
            + Stream.of(
                    "Annual\n\nThirty days.",
                    "Sick\n\nSee a doctor, and bring the doctor's note.",
                    "Parental\n\nSixteen weeks.",
                    "Unpaid\n\nAsk.",
                    "Care\n\nA doctor decides.")
                .map(section -> "## " + section + filler)
                .collect(Collectors.joining("\n\n")));
    home.configure("sources: {docs: {type: folder, path: docs}}");
    home.json(0, "sync");

    assertThat(home.text(0, "search", "doctor")).contains("    in: Leave > Sick\n");
    assertThat(passageHeadings("--chunks", "3")).containsExactly("Sick", "Care");
    assertThat(passageHeadings("--neighbours", "1")).containsExactly("Annual", "Sick", "Parental");
    assertThat(passageHeadings("--chunks", "2", "--neighbours", "2"))
        .containsExactly("Annual", "Sick", "Parental", "Unpaid", "Care");
    assertThat(home.text(0, "search", "doctor", "--chunks", "2"))
        .contains("chunk 4, in Leave > Care:", "A doctor decides.");
  }

  @Test
  void hybridSearchKeepsToAPhraseAnIdentifierAndAFilter() {
    FakeEmbeddings model = home.own(new FakeEmbeddings(256));
    home.configure(CATALOG, model.yaml("m", 256, 8));
    home.push(
        0,
        "job",
        "{'id':'phrase','generation':1,'text':'red car','site':'leeds'}",
        "{'id':'meaning','generation':1,'text':'red automobile','site':'york'}",
        "{'id':'parts','generation':1,'text':'4711 invoice INV'}",
        "{'id':'exact','generation':1,'text':'one two three four five six seven eight nine ten INV-4711'}");

    assertThat(home.found("red car")).containsExactly("phrase", "meaning");
    assertThat(home.found("\"red car\"")).containsExactly("phrase");
    assertThat(home.found("\"car red\"")).isEmpty();
    assertThat(home.found("invoice INV-4711")).containsExactly("exact", "parts");
    assertThat(home.json(0, "search", "car", "--where", "site=york").findValuesAsText("id"))
        .containsExactly("meaning");
    assertThat(home.found("What is the airspeed of a swallow?")).isEmpty();
  }
}
