package dev.staygone.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.fixtures.wiki.FakeWiki;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Readers who were taken away stay away, through holds and restores. */
class NarrowingTest {
  @RegisterExtension final Home home = new Home();

  private void write(int generation, String readers, String more) {
    home.push(
        0,
        "job",
        "{'id':'plan','generation':%d,'text':'merger','readers':[%s]%s}"
            .formatted(generation, readers, more));
  }

  private boolean reads(String reader) {
    return !home.json(0, "search", "merger", "--as", reader).findValuesAsText("id").isEmpty();
  }

  private void restoreBackup() throws IOException {
    Files.copy(
        home.folder.resolve("old.db"),
        home.folder.resolve(".staygone/ledger.db"),
        StandardCopyOption.REPLACE_EXISTING);
  }

  @Test
  void aHeldWriteAtTheSameGenerationNarrows() {
    home.configure("sources: {catalog: {type: push}}");
    write(5, "'all','board'", "");
    write(5, "'board'", "");
    write(5, "'all','board'", "");

    assertThat(reads("all")).isFalse();
    assertThat(reads("board")).isTrue();
  }

  @Test
  void onlyAWritePastTheHeldOneWidensAgain() {
    home.configure("sources: {catalog: {type: push}}");
    home.push(0, "job", "{'id':'folder','generation':1,'op':'delete'}");
    write(1, "'all','board'", "");
    write(9, "'board'", ",'parent':'folder'");

    write(5, "'all','board'", "");
    assertThat(reads("all")).isFalse();

    write(10, "'all','board'", "");
    assertThat(reads("all")).isTrue();
  }

  @Test
  void aRestoreGivesNoReaderBackUntilTheWriteIsSentAgain() throws IOException {
    home.configure("sources: {catalog: {type: push}}");
    write(1, "'all','board'", "");
    home.json(0, "backup", "old.db");
    write(3, "'board'", "");
    restoreBackup();

    assertThat(reads("all")).isFalse();
    write(2, "'all','board'", "");
    assertThat(reads("all")).isFalse();

    write(3, "'board'", "");
    assertThat(reads("board")).isTrue();
    assertThat(reads("all")).isFalse();
  }

  @Test
  void aRecordWithoutItsReadersIsPublicOnlyWhileNoRecordHasAny() {
    FakeWiki wiki = home.own(FakeWiki.start());
    wiki.put("old", "merger");
    home.configure(
        "sources: {wiki: " + wiki.sourceYaml(Map.of("fetch", FakeWiki.fetchWithReaders())) + "}");
    assertThat(home.text(0, "sync")).contains("everyone may read them all");
    assertThat(reads("all")).isTrue();

    wiki.put("plan", "merger");
    wiki.set("plan", "readers", List.of("board"));
    home.json(0, "sync");
    assertThat(reads("all")).isFalse();
    assertThat(reads("board")).isTrue();

    wiki.put("plan", "merger, with its readers left out");
    wiki.put("new", "merger");
    home.json(0, "reconcile");
    assertThat(reads("board")).isFalse();
  }

  @Test
  void aRestoredPulledRecordIsFetchedAgain() throws IOException {
    FakeWiki wiki = home.syncedWiki(3, Map.of("fetch", FakeWiki.fetchWithReaders()));
    wiki.put("plan", "merger");
    wiki.set("plan", "readers", List.of("all", "board"));
    home.json(0, "sync");
    home.json(0, "backup", "old.db");
    wiki.set("plan", "readers", List.of("board"));
    home.clock.advance(Duration.ofHours(12));
    home.json(0, "sync");
    restoreBackup();

    assertThat(reads("all")).isFalse();
    home.json(0, "sync");
    assertThat(reads("all")).isFalse();
    assertThat(reads("board")).isTrue();
  }
}
