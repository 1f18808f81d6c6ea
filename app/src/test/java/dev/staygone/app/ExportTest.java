package dev.staygone.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Exports that are put back, cut short or dated in the future. */
class ExportTest {
  @RegisterExtension final Home home = new Home();

  @BeforeEach
  void configure() {
    home.configure("sources: {rows: {type: file, path: all.csv, text: body, readers: acl}}");
  }

  private void export(Duration age, int fillers, String... rows) throws IOException {
    String filling =
        IntStream.range(0, fillers)
            .mapToObj(n -> "r" + n + ",filler,staff\n")
            .collect(Collectors.joining());
    Files.setLastModifiedTime(
        home.write("all.csv", "id,body,acl\n" + filling + String.join("\n", rows)),
        FileTime.from(home.clock.instant().minus(age)));
  }

  private void putBackAnOlderOne() throws IOException {
    export(Duration.ofMinutes(1), 20, "plan,redacted,board", "added,morning,staff");
    home.json(0, "sync");
    export(Duration.ofHours(3), 20, "plan,secret,staff");
  }

  @Test
  void anOlderExportHaltsAndChangesNothingUntilANewerOneComes() throws IOException {
    putBackAnOlderOne();

    assertThat(home.text(3, "reconcile", "--dry-run"))
        .contains("it would halt: its export is from");
    assertThat(home.text(3, "sync"))
        .containsPattern("is from 20\\S+Z, and the last one read was from 20\\S+Z");
    assertThat(home.paged()).containsExactly("halt firing");
    assertThat(home.indexed("secret")).isEmpty();
    assertThat(home.found("redacted morning")).containsExactlyInAnyOrder("plan", "added");

    export(Duration.ZERO, 20, "plan,final,board");
    home.json(0, "sync");
    assertThat(home.found("final morning")).containsExactly("plan");
    assertThat(home.paged()).contains("halt resolved");
  }

  @Test
  void aPersonCanAcceptAnOlderExport() throws IOException {
    putBackAnOlderOne();
    home.json(3, "sync");

    home.json(0, "review", "approve", home.waiting("halt").get(0));

    assertThat(home.found("secret morning")).containsExactly("plan");
    home.json(0, "sync");
  }

  @Test
  void anExportDatedInTheFutureProvesOnlyWhenItWasFirstSeenAndBarsNoLaterOne() throws IOException {
    export(Duration.ofDays(-40), 20);
    home.json(0, "sync");

    home.clock.advance(Duration.ofHours(25));
    home.run("sync");
    assertThat(home.report(3, "status").get("window").asText()).isEqualTo("breached");

    export(Duration.ZERO, 19);
    assertThat(home.report(0, "sync").get("deleted").asInt()).isOne();
    home.json(0, "status");
  }

  @Test
  void rowsThatComeBackAfterACutExportPageUntilTheyAreDecided() throws IOException {
    for (int rows : List.of(50, 45, 50)) {
      export(Duration.ZERO, rows);
      home.run("sync");
    }
    assertThat(home.paged()).containsExactly("returned firing");

    home.json(0, "review", "approve", "--all", "--source", "rows");

    assertThat(home.indexed("filler")).hasSize(50);
    assertThat(home.paged()).containsExactly("returned firing", "returned resolved");
  }
}
