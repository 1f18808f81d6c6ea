package dev.staygone.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.fixtures.wiki.FakeWiki;
import dev.staygone.fixtures.wiki.Reply;
import dev.staygone.ledger.RollbackRecovery;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A source is renamed, repointed, mapped another way, or taken out of the config. */
class SourceIdentityTest {
  @RegisterExtension final Home home = new Home();

  private void folder(String name, String path) {
    home.configure("sources: {%s: {type: folder, path: %s}}".formatted(name, path));
  }

  private void loadNotes() {
    Stream.of("kept", "deleted", "erased")
        .forEach(word -> home.write("docs/" + word + ".md", word + " note"));
    folder("docs", "docs");
    home.json(0, "sync");
  }

  private List<String> foundAs(String reader, String query) {
    return home.json(0, "search", query, "--as", reader, "--limit", "100").findValuesAsText("id");
  }

  @Test
  void witnessesAndErasuresFollowARename() throws IOException {
    loadNotes();
    home.json(0, "delete", "docs", "deleted.md");
    home.json(0, "erase", "docs", "erased.md");

    folder("handbook", "./docs/");
    assertThat(home.json(0, "search", "note").findValuesAsText("source"))
        .containsExactly("handbook");
    assertThat(home.report(0, "sync").get("applied").asInt()).isZero();

    assertThat(home.indexed("note")).hasSize(1);
    assertThat(home.json(0, "status").get("sources").fieldNames())
        .toIterable()
        .containsExactly("handbook");
    assertThat(home.json(0, "receipt", "find", "docs", "erased.md").get("status").asText())
        .isEqualTo("complete");
    Files.delete(home.folder.resolve("docs/kept.md"));
    home.json(0, "sync");
    assertThat(home.indexed("note")).isEmpty();
  }

  @Test
  void aPushedSourceKeepsItsWitnessesThroughARenameOrIsRefused() {
    home.configure("sources: {shop: {type: push}}");
    home.write("rows.csv", "id,generation,text\nkept,1,note\nerased,1,note\n");
    home.json(0, "apply", "shop", "rows.csv", "--writer", "job");
    home.json(0, "erase", "shop", "erased");

    home.configure("sources: {catalog: {type: push}}");
    assertThat(home.text(2, "status")).contains("renamed_from: shop");
    home.configure("sources: {catalog: {type: push, renamed_from: shpo}}");
    assertThat(home.text(2, "status")).contains("Correct renamed_from");

    home.configure("sources: {catalog: {type: push, renamed_from: shop}}");
    assertThat(
            home.json(0, "apply", "catalog", "rows.csv", "--writer", "job")
                .findValuesAsText("reason"))
        .containsExactly("erased");
    assertThat(home.indexed("note")).hasSize(1);
    home.json(0, "status");
  }

  @Test
  void retiringASourceEndsAPauseForLostHistory() {
    loadNotes();
    home.open().engine().sources().named("docs").ledger().update(RollbackRecovery::pause);
    home.configure("sources: {catalog: {type: push}}");
    home.json(3, "status");

    home.json(0, "sources", "retire", "docs");

    home.json(0, "status");
  }

  @Test
  void aSwapOfTwoSourcesThatWouldUndoAnErasureIsRefused() {
    home.write("a/secret.md", "erased note");
    home.write("b/other.md", "other note");
    home.configure("sources: {one: {type: folder, path: a}, two: {type: folder, path: b}}");
    home.json(0, "sync");
    home.json(0, "erase", "one", "secret.md");

    home.configure("sources: {one: {type: folder, path: b}, two: {type: folder, path: a}}");

    assertThat(home.text(2, "sync")).contains("would come back");
    assertThat(home.indexed("erased")).isEmpty();
  }

  @Test
  void aRepointedSourceIsHiddenUntilItIsReadAgain() {
    loadNotes();
    Stream.of("kept", "erased").forEach(word -> home.write("moved/" + word + ".md", "other words"));

    folder("docs", "moved");
    assertThat(home.found("note")).isEmpty();
    assertThat(home.report(3, "status").get("window").asText()).isEqualTo("at_risk");

    home.json(0, "sync");
    assertThat(home.indexed("note")).isEmpty();
    assertThat(home.found("words")).containsExactlyInAnyOrder("kept.md", "erased.md");
    home.json(0, "status");
  }

  @Test
  void readersThatAreMappedLaterReachEveryRecordEvenWhileTheSourceIsDown() {
    FakeWiki wiki = home.own(FakeWiki.start(3));
    wiki.set("p0001", "readers", List.of("board"));
    home.configure("sources: {wiki: " + wiki.sourceYaml(Map.of()) + "}");
    home.json(0, "sync");
    assertThat(foundAs("staff", "page")).hasSize(3);

    home.configure(
        "sources: {wiki: " + wiki.sourceYaml(Map.of("fetch", FakeWiki.fetchWithReaders())) + "}");
    assertThat(foundAs("staff", "page")).isEmpty();
    wiki.fault(call -> Reply.status(400));
    home.json(1, "sync");
    assertThat(foundAs("staff", "page")).isEmpty();

    wiki.fault(call -> null);
    home.json(0, "sync");
    assertThat(foundAs("staff", "topic0001")).isEmpty();
    assertThat(foundAs("board", "topic0001")).containsExactly("p0001");
  }

  @Test
  void aSourceThatLeftAgesItsWindowAndCatchesUpOnItsReturn() throws IOException {
    loadNotes();
    home.configure("sources: {catalog: {type: push}}");
    home.json(0, "sync");
    Files.delete(home.folder.resolve("docs/deleted.md"));

    home.clock.advance(Duration.ofHours(25));
    home.run("sync");
    assertThat(home.json(3, "status").at("/sources/docs/window").asText()).isEqualTo("breached");
    assertThat(home.paged()).contains("breach firing");
    assertThat(home.found("note")).isEmpty();

    folder("docs", "docs");
    home.json(0, "sync");
    assertThat(home.indexed("note")).hasSize(2);
    assertThat(home.paged()).contains("breach resolved");
    assertThat(Home.parse(home.run("report", "--json").out()).at("/sources/docs").toString())
        .contains("\"met\":false", "left_config");
  }

  @Test
  void retiringASourceEmptiesTheSinksAndItsOwnPurgeTimeStillHolds() {
    home.write("docs/a.md", "apple");
    home.write("docs/b.md", "banana");
    home.configure("sources: {docs: {type: folder, path: docs, purge_after: 2m}}");
    home.json(0, "sync");
    home.json(0, "delete", "docs", "b.md");
    assertThat(home.text(2, "sources", "retire", "docs")).contains("still in the config");

    home.configure("sources: {catalog: {type: push}}");
    assertThat(home.json(0, "sources", "retire", "docs").get("deleted").asInt()).isOne();
    assertThat(home.indexed("apple")).isEmpty();
    assertThat(home.json(0, "status").get("sources").has("docs")).isFalse();
    home.clock.advance(Duration.ofMinutes(3));
    home.json(0, "sync");
    assertThat(home.json(0, "show", "docs", "a.md").get("state").asText()).isEqualTo("purged");

    folder("docs", "docs");
    home.json(0, "sync");
    assertThat(home.found("apple banana")).containsExactly("a.md");
  }
}
