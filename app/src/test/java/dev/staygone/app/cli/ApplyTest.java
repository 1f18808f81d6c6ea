package dev.staygone.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.app.Home;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ApplyTest {
  private static final Path EXAMPLE = Path.of("../examples/seasonal").toAbsolutePath();

  @RegisterExtension final Home home = new Home();

  @BeforeEach
  void deleteSeasonalAndGifts() throws IOException {
    home.configure(Files.readString(EXAMPLE.resolve("staygone.yaml")));
    applyExample("1-categories.csv");
    applyExample("2-deletions.csv");
  }

  private String applyExample(String file) {
    return home.text(0, "apply", "catalog", EXAMPLE.resolve(file).toString(), "--writer", "admin");
  }

  @Test
  void theWorkedExampleSplitsTwoOneOne() {
    assertThat(applyExample("3-late-batch.csv"))
        .contains("4 rows: 2 applied, 0 unchanged, 1 rejected, 1 held");

    assertThat(home.live("catalog")).containsExactlyInAnyOrder("garden", "gifts");
    assertThat(home.text(0, "rejections", "catalog", "--id", "seasonal", "--since", "1h"))
        .contains("seasonal: older_than_witness (generation 7, deleted at 9)");
  }

  @Test
  void sendingABatchAgainChangesNothing() {
    applyExample("3-late-batch.csv");

    assertThat(applyExample("3-late-batch.csv")).contains("ok. 4 rows: 0 applied, 2 unchanged");
    assertThat(applyExample("1-categories.csv")).contains("ok. 3 rows: 0 applied");
    assertThat(home.waiting("hold")).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "toys,1.5,,",
        "toys,9223372036854775808,,",
        "toys,1e3,,",
        "toys,9007199254740993.0,,",
        ",2,,",
        "toys,2,remove,",
        "toys,2,,maybe",
        "toys,2,,,x"
      })
  void aMalformedRowRefusesTheBatchAndNamesItsLine(String row) {
    home.write("bad.csv", "id,generation,op,recreate\ngarden,12,delete,\n" + row + "\n");

    assertThat(home.text(2, "apply", "catalog", "bad.csv", "--writer", "job")).contains("line 3");
    assertThat(home.live("catalog")).containsExactly("garden");
  }

  @Test
  void aSpreadsheetsFileReadsLikeACleanOne() {
    home.write(
        "saved.csv",
        "\uFEFFCatalog export\r\n\r\nID;Generation;OP;Recreate\r\n007;9223372036854775807;;\r\n;;;\r\ngifts;10.0;Upsert;TRUE\r\ngarden; 12 ;DELETE;\r\n");

    home.json(0, "apply", "catalog", "saved.csv", "--writer", "admin");

    assertThat(home.live("catalog")).containsExactlyInAnyOrder("007", "gifts");
    assertThat(home.json(0, "show", "catalog", "007").get("generation").asLong())
        .isEqualTo(Long.MAX_VALUE);
  }

  @Test
  void aFileOverTheLimitIsRefusedUnread() throws IOException {
    try (RandomAccessFile sparse =
        new RandomAccessFile(home.folder.resolve("huge.csv").toFile(), "rw")) {
      sparse.setLength(3L << 30);
    }

    assertThat(home.text(2, "apply", "catalog", "huge.csv", "--writer", "job")).contains("2 GiB");
  }

  @Test
  void holdsAreShownSideBySideAndDecidedByFilter() {
    home.push(
        0,
        "job",
        "{'id':'gifts','generation':10,'recreate':true,'text':'Presents'}",
        "{'id':'seasonal','generation':10}",
        "{'id':'outlet'}");
    assertThat(
            home.text(
                0,
                "review",
                "show",
                home.json(0, "review", "list", "--id-prefix", "gi").findValue("key").asText()))
        .containsPattern("\\* text +Presents +Gifts");
    home.text(2, "review", "approve", "--reason", "untrusted_marker");

    home.json(0, "review", "approve", "--all", "--reason", "untrusted_marker");
    assertThat(home.json(0, "review", "dismiss", "--all").get("decided").asInt()).isEqualTo(2);

    assertThat(home.live("catalog")).containsExactlyInAnyOrder("garden", "gifts");
  }

  @Test
  void aPausePagesAndStopsWritesButNotDeletions() {
    home.push(3, "job", "{'id':'garden','generation':3}");

    JsonNode report =
        home.push(
            3,
            "job",
            "{'id':'tools','generation':1}",
            "{'id':'garden','generation':12,'op':'delete'}");
    assertThat(List.of(report.get("refused").asInt(), report.get("deleted").asInt()))
        .containsExactly(1, 1);
    assertThat(home.indexed("garden")).isEmpty();

    home.json(0, "resume", "catalog");
    home.push(0, "job", "{'id':'tools','generation':1}");
    assertThat(home.paged()).containsExactly("pause firing", "pause resolved");
  }

  @Test
  void childrenOfADeletedParentAreListedAsOrphans() {
    home.push(
        0,
        "job",
        "{'id':'rake','generation':1,'parent':'garden','parent_generation':11}",
        "{'id':'garden','generation':12,'op':'delete'}");

    assertThat(home.json(0, "list", "catalog", "--state", "orphaned").findValuesAsText("id"))
        .containsExactly("rake");
  }

  @Test
  void witnessesGoOnlyAfterAPreviewAndOnceOldEnough() {
    assertThat(home.text(2, "witnesses", "preview", "catalog")).contains("max_staleness");
    home.configure("sources: {catalog: {type: push, max_staleness: 7d}}");
    home.text(2, "witnesses", "preview", "catalog", "--older-than", "1s");
    home.clock.advance(Duration.ofDays(8));
    String token = home.json(0, "witnesses", "preview", "catalog").get("token").asText();

    assertThat(home.json(0, "witnesses", "remove", "catalog", token).get("removed").asInt())
        .isEqualTo(2);
    assertThat(home.push(0, "job", "{'id':'seasonal','generation':7}").get("applied").asInt())
        .isEqualTo(1);
  }
}
