package dev.staygone.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.app.Home;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FolderTest {
  @RegisterExtension final Home home = new Home();

  @BeforeEach
  void load() {
    for (int n = 0; n < 30; n++) {
      home.write("docs/team/note" + n + ".md", "note about subject" + n);
    }
    assertThat(home.text(0, "init")).contains("staygone sync");
    assertThat(home.text(0, "sync")).contains("docs: ok. 30 applied");
  }

  @Test
  void aDeletedFileLeavesTheIndexAndItsHistorySaysWhy() throws IOException {
    Files.delete(home.folder.resolve("docs/team/note7.md"));

    assertThat(home.report(0, "sync").get("deleted").asInt()).isEqualTo(1);

    assertThat(home.indexed("subject7")).isEmpty();
    assertThat(home.indexed("note")).hasSize(29);
    assertThat(home.text(0, "show", "docs", "team/note7.md")).contains("deleted", "cause source");
    assertThat(home.text(2, "restore", "docs", "team/note7.md")).contains("stays deleted");
  }

  @Test
  void aSyncWithNothingChangedDeliversNothing() {
    assertThat(home.json(0, "sync").at("/sinks/index/delivered").asInt(-1)).isZero();
  }

  @Test
  void shortenedToNothingItStaysLiveWithNoText() {
    home.write("docs/long.txt", "opening. " + "Filler text here. ".repeat(3000) + "closing");
    home.json(0, "sync");
    assertThat(home.found("closing")).containsExactly("long.txt");

    home.write("docs/long.txt", "opening.");
    home.json(0, "sync");
    assertThat(home.indexed("closing")).isEmpty();
    assertThat(home.indexed("opening")).hasSize(1);

    home.write("docs/long.txt", "");
    home.json(0, "sync");
    assertThat(home.indexed("opening")).isEmpty();
    assertThat(home.live("docs")).contains("long.txt");
  }

  @Test
  void aCorruptRevisionIsADeadLetterWhoseOldTextIsWithdrawn() {
    home.write("docs/team/note1.md", "\0\0\0\1\2\3".repeat(100));
    home.write("docs/new.md", "newcomer");

    assertThat(home.report(0, "sync").get("failed").asInt()).isEqualTo(1);
    assertThat(home.indexed("subject1")).isEmpty();
    assertThat(home.found("newcomer")).containsExactly("new.md");
    assertThat(home.waiting("dead_letter")).hasSize(1);

    assertThat(home.text(0, "dead-letters", "retry", "docs")).contains("retried");
    assertThat(home.text(0, "dead-letters", "list")).contains("team/note1.md: ");
    home.json(0, "dead-letters", "discard", "docs", "team/note1.md");
    assertThat(home.text(0, "dead-letters", "list")).contains("No dead letters");

    home.write("docs/team/note1.md", "mended");
    home.json(0, "sync");
    assertThat(home.found("mended")).containsExactly("team/note1.md");
    assertThat(home.waiting("dead_letter")).isEmpty();
  }

  @Test
  void aMissingFolderDeletesNothing() throws IOException {
    Files.move(home.folder.resolve("docs"), home.folder.resolve("elsewhere"));

    assertThat(home.report(1, "sync").get("status").asText()).isEqualTo("incomplete");
    assertThat(home.indexed("note")).hasSize(30);
  }

  @Test
  void anOperatorsDeletionOutlastsEditsUntilRestored() {
    home.json(0, "delete", "docs", "team/note3.md", "--by", "legal", "--why", "a takedown");
    home.write("docs/team/note3.md", "edited");
    home.json(0, "sync");
    assertThat(home.indexed("subject3 edited")).isEmpty();

    home.json(0, "restore", "docs", "team/note3.md");

    assertThat(home.found("edited")).containsExactly("team/note3.md");
    assertThat(home.text(0, "decisions", "docs"))
        .contains("legal  delete", "a takedown")
        .doesNotContain("note3");
  }

  @Test
  void aLostIndexIsRebuilt() throws IOException {
    org.apache.commons.io.file.PathUtils.deleteDirectory(
        home.folder.resolve(".staygone/sinks/index"));

    home.json(0, "sync");

    assertThat(home.indexed("note")).hasSize(30);
  }

  @Test
  void aTerminalGetsNoControlCharacters() {
    home.write("docs/@a\u001b[2J.md", "wiping");
    home.json(0, "sync");

    assertThat(home.text(0, "search", "wiping"))
        .contains("@a\\u001b[2J.md")
        .doesNotContain("\u001b");
    assertThat(home.json(0, "show", "docs", "@a\u001b[2J.md").get("state").asText())
        .isEqualTo("live");
  }

  @Test
  void mistakesExitWithTwoAndSayWhatToDo() {
    assertThat(home.text(2, "init")).contains("already exists");
    assertThat(home.text(2, "synk")).contains("Did you mean 'sync'?");
    assertThat(home.text(2, "sync", "doc")).contains("Did you mean 'docs'?");
    assertThat(home.text(2, "--config", "none.yaml", "sync")).contains("staygone init");
    assertThat(home.text(2)).contains("Usage");
    assertThat(home.json(2, "list", "docs", "--state", "gone").at("/error/next_step").asText())
        .contains("staygone list --help");
  }
}
