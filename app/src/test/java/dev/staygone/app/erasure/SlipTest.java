package dev.staygone.app.erasure;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.app.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A request that misses its record says so first, and one whose reason names the record is refused.
 */
class SlipTest {
  @RegisterExtension final Home home = new Home();

  @BeforeEach
  void load() {
    home.configure("sources: {catalog: {type: push, subject_field: email}, other: {type: push}}");
    home.push(
        0,
        "job",
        "{'id':'t-1004','generation':1,'email':'ann@example.com'}",
        "{'id':'007','generation':1,'email':'4711'}",
        "{'id':'p1042','generation':1}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "catalog|'t-1004 '|t-1004",
        "catalog|\"T‑1004\"|t-1004",
        "catalog|7|007",
        "other|t-1004|t-1004"
      })
  void anIdThatWasMiscopiedIsOffered(String source, String typed, String meant) {
    assertThat(home.text(0, "erase", source, typed))
        .startsWith("Nothing was held")
        .contains("Did you mean the ID “" + meant + "” in source catalog?");
    assertThat(home.live("catalog")).hasSize(3);
  }

  @Test
  void aKeyedHashIsOfferedAsItsIdAndTheReceiptHasNoSuchOffer() throws IOException {
    String key =
        home.open().engine().sources().named("catalog").ledger().keyOf("t-1004").toString();

    JsonNode report = home.json(0, "erase", "catalog", key, "p1042", "t-1005");
    assertThat(report.get("notice").asText()).isEqualTo("Nothing was held under 2 of the IDs.");
    assertThat(report.get("near_matches").findValuesAsText("id")).containsExactly("t-1004");
    assertThat(Files.readString(Path.of(report.get("receipt").asText()))).doesNotContain("t-1004");
  }

  @Test
  void aMistypedAddressIsOfferedAndANeighbouringNumberIsNot() {
    for (String typed : List.of("ann@exmaple.com", "an@example.con", "<ann@example.com>")) {
      assertThat(home.text(0, "erase", "--subject", typed, "--dry-run"))
          .startsWith("Nothing was held")
          .contains("Did you mean the subject “ann@example.com”");
    }
    assertThat(home.json(0, "erase", "--subject", "4712").get("near_matches")).isEmpty();
    assertThat(
            home.json(0, "erase", "--subject", "ann@example.co")
                .at("/near_matches/0/subject")
                .asText())
        .isEqualTo("ann@example.com");
  }

  @Test
  void aShortIdInTheReasonIsRefusedAndATicketsNumberIsNot() {
    for (String reason : List.of("P1042 asked", "see wiki/p1042.", "agent 007")) {
      assertThat(home.text(2, "erase", "catalog", "p1042", "007", "--why", reason))
          .contains("kept for good");
    }
    assertThat(home.live("catalog")).hasSize(3);
    home.json(
        0,
        "erase",
        "catalog",
        "p1042",
        "007",
        "17",
        "a",
        "--why",
        "a request under Art. 17, ticket 10071 and sup10423");
  }
}
