package dev.staygone.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.app.Home;
import dev.staygone.fixtures.MemoryDrive;
import dev.staygone.fixtures.wiki.Call;
import dev.staygone.fixtures.wiki.FakeWiki;
import dev.staygone.fixtures.wiki.Reply;
import dev.staygone.testkit.SourceFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DoctorTest {
  @RegisterExtension final Home home = new Home();

  private FakeWiki wiki(String... lines) {
    FakeWiki wiki = home.own(FakeWiki.start(40));
    wiki.largestPage(10);
    home.configure(
        "sources: {wiki: "
            + wiki.sourceYaml(
                Map.of(
                    "retry",
                    Map.of("attempts", 1),
                    "feed",
                    FakeWiki.feedByToken(),
                    "trash",
                    FakeWiki.trashSection()))
            + "}",
        String.join("\n", lines));
    return wiki;
  }

  /** Each check's grade, for a subject such as "/sources/wiki". */
  private Map<String, String> grades(int exit, String subject) {
    Map<String, String> grades = new LinkedHashMap<>();
    home.json(exit, "doctor")
        .at(subject)
        .forEach(
            finding -> grades.put(finding.get("check").asText(), finding.get("grade").asText()));
    return grades;
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(home.folder)) {
      return all.sorted().toList();
    }
  }

  @Test
  void beforeTheFirstRunItCreatesStartsAndSendsNothing() throws IOException {
    MemoryDrive drive = home.own(new MemoryDrive(SourceFixture.Capability.FEED));
    drive.put("private-id", "private text");
    home.write("docs/a.md", "alpha");
    home.write("all.csv", "id,body\n1,one\n");
    home.configure(
        "sources: {drive: "
            + drive.yaml()
            + ", docs: {type: folder, path: docs}, export: {type: file, path: all.csv, id: id, text: body}, catalog: {type: push}}",
        "sinks: {index: {type: lucene}, mirror: {type: table, url: \"jdbc:sqlite:out/mirror.db\", table: mirror}}");
    List<Path> before = files();

    String text = home.text(0, "doctor");

    assertThat(text)
        .contains(
            "Source export", "Sink mirror", "Pager oncall", "1 of 1 listed records were found")
        .doesNotContain("private", "warning");
    assertThat(files()).isEqualTo(before);
    assertThat(drive.calls).containsExactly("list");
    assertThat(home.pages).isEmpty();
  }

  @Test
  void itTriesEachPathBrieflyAndTakesNothingFromTheFeed() {
    FakeWiki wiki = wiki();
    home.report(0, "sync");
    wiki.remove("p0030");
    wiki.forgetCalls();

    assertThat(grades(0, "/sources/wiki"))
        .containsOnlyKeys(
            "listing",
            "probe of a present record",
            "probe of an absent record",
            "changes",
            "trash",
            "feed")
        .allSatisfy((check, grade) -> assertThat(grade).isEqualTo("ok"));

    assertThat(wiki.calls(Call.Kind.LIST)).hasSize(1);
    assertThat(wiki.calls(Call.Kind.OTHER)).map(Call::key).containsExactly("/trash", "/events");
    assertThat(home.live("wiki")).hasSize(40);
    assertThat(home.report(0, "sync").get("deleted").asInt()).isOne();
    wiki.expireTokens();
    assertThat(grades(0, "/sources/wiki")).containsEntry("feed", "warning");
  }

  @Test
  void aProbeThatAlwaysSaysTheSameFails() {
    FakeWiki wiki = wiki();

    wiki.fault(call -> call.kind() == Call.Kind.FETCH ? Reply.status(404) : null);
    assertThat(grades(1, "/sources/wiki"))
        .containsEntry("probe of a present record", "failed")
        .containsEntry("probe of an absent record", "ok");

    wiki.fault(
        call -> call.kind() == Call.Kind.FETCH ? Reply.json(Map.of("body", "Not found")) : null);
    assertThat(grades(1, "/sources/wiki"))
        .containsEntry("probe of a present record", "ok")
        .containsEntry("probe of an absent record", "failed");
  }

  @Test
  void anExpiredCredentialIsNamedAndTheOtherChecksStillRun() {
    wiki().fault(call -> Reply.status(401));

    assertThat(home.text(1, "doctor"))
        .contains(
            "HTTP 401",
            "Check the credentials under 'headers'",
            "Sink index",
            "It takes connections");
  }

  @Test
  void aStoreOfAnotherLedgerFailsAndSoDoesAMissingOneToAudit() {
    String sinks =
        "sinks: {index: {type: lucene, path: index}, mirror: {type: table, url: \"jdbc:sqlite:mirror.db\", table: mirror}";
    wiki(sinks + "}");
    home.report(0, "sync");
    assertThat(home.text(0, "doctor")).contains("belongs to this ledger");

    wiki(
        sinks
            + ", theirs: {type: table, url: \"jdbc:sqlite:rag.db\", table: chunks, id_column: id, managed: false}}",
        "data_dir: other");

    assertThat(home.json(1, "doctor").get("sinks").findValuesAsText("grade"))
        .containsExactly("failed", "failed", "failed");
    assertThat(home.folder.resolve("rag.db")).doesNotExist();
  }

  @Test
  void aLedgerThatCannotBeOpenedIsNoReasonToBlameTheSinks() throws IOException {
    wiki();
    home.report(0, "sync");
    Files.delete(home.folder.resolve(".staygone/hash.key"));

    assertThat(grades(1, "/installation")).containsEntry("ledger", "failed");
    assertThat(grades(1, "/sinks/index")).containsEntry("store", "ok");
  }

  @Test
  void aPagerThatIsDownFailsAndNoPagerWarns() {
    FakeWiki gone = FakeWiki.start();
    gone.close();
    home.write(
        "staygone.yaml",
        "sources: {catalog: {type: push}}\nalerts: {oncall: {type: slack, url: \""
            + gone.url()
            + "/secret\"}}");
    assertThat(home.text(1, "doctor")).contains("could not be reached").doesNotContain("secret");

    home.write("staygone.yaml", "sources: {catalog: {type: push}}");
    assertThat(home.json(0, "doctor").get("status").asText()).isEqualTo("warning");
  }
}
