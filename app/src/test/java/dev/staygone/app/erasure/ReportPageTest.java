package dev.staygone.app.erasure;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.app.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The page that a privacy officer files. */
class ReportPageTest {
  private static final String SOURCES =
      "sources: {catalog: {type: push, subject_field: email}, plain: {type: push}}";

  @RegisterExtension final Home home = new Home();

  @BeforeEach
  void load() {
    home.clock.advance(
        Duration.between(home.clock.instant(), Instant.parse("2040-03-01T09:00:00Z")));
    home.configure(
        SOURCES,
        "backup_lifetime: 30d",
        "sinks: {index: {type: lucene}, mirror: {type: table, url: \"jdbc:sqlite:mirror.db\", table: m}}");
    home.push(
        0, "job", "{'id':'t-1004','generation':1,'text':'migraine','email':'ann@example.com'}");
  }

  @Test
  void itSaysWhatWasAskedSearchedAndCheckedAndKeepsTextAsText() throws IOException {
    JsonNode report =
        home.json(
            0,
            "erase",
            "--subject",
            "ann@example.com",
            "--why",
            "<script>x()</script> & ticket 12");
    String page = home.text(0, "receipt", "report", report.get("request").asText());

    assertThat(page)
        .contains(
            "Complete, with 2 exceptions",
            "31 March 2040, 09:00 UTC",
            "Erased: 1 record.",
            "1 March 2040, 09:00 UTC",
            "4 March 2040, 09:00 UTC (met)",
            "has no field for the data subject",
            "Clean, by its bytes",
            "&lt;script&gt;x()",
            "receipt verify")
        .doesNotContain("<script", "ann@", "t-1004", "migraine", "\\u");
    home.json(0, "receipt", "report", report.get("receipt").asText(), "--out", "report.html");
    assertThat(Files.readString(home.folder.resolve("report.html"))).isEqualTo(page);
    home.write(
        "forged.json",
        Files.readString(Path.of(report.get("receipt").asText()))
            .replace("ticket 12", "ticket 13"));
    assertThat(home.text(1, "receipt", "report", "forged.json"))
        .contains("changed after it was signed");
  }

  @Test
  void aDeadlineStaysWhenTheWindowIsWidenedAndAPersonsWordIsAnException() {
    home.configure(SOURCES);
    String request = home.json(1, "erase", "catalog", "t-1004").get("request").asText();
    home.configure(SOURCES, "erasure_window: 30d");
    home.clock.advance(Duration.ofDays(4));

    assertThat(home.json(3, "status").at("/erasures/window").asText()).isEqualTo("breached");
    assertThat(home.text(0, "receipt", "report", request))
        .contains(
            "Overdue, with 2 exceptions", "Still pending", "4 March 2040, 09:00 UTC (missed)");
    home.json(0, "sinks", "retire", "mirror");
    assertThat(home.json(0, "erasures", "show", request).get("exceptions").findValuesAsText("kind"))
        .containsExactlyInAnyOrder("on_a_persons_word", "not_checked");
    assertThat(home.text(0, "receipt", "report", request))
        .contains("Completed late, with 2 exceptions", "No end date");
  }
}
