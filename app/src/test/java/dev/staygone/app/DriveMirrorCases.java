package dev.staygone.app;

import static dev.staygone.fixtures.drives.FakeService.DRIVE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.fixtures.drives.DriveFixture;
import dev.staygone.fixtures.drives.FakeService;
import dev.staygone.fixtures.drives.Tree;
import dev.staygone.fixtures.wiki.Reply;
import dev.staygone.testkit.SourceFixture;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What folders and their sharing do to the index, for a service that keeps files in drives. */
abstract class DriveMirrorCases<S extends FakeService> extends MirrorContract {
  protected DriveFixture<S> drives;
  protected Tree tree;

  protected abstract S start();

  @Override
  protected SourceFixture open() {
    drives = new DriveFixture<>(start());
    tree = drives.tree;
    return drives;
  }

  @Override
  protected String config() {
    return drives.yaml();
  }

  @Test
  void aDeletedFolderTakesItsFilesAndSparesItsSibling() {
    addFolders();

    tree.trash("F", true);
    assertThat(byFeedAlone().get("deleted").asInt()).isEqualTo(2);
    assertThat(home.indexed("filed")).hasSize(1);
    assertThat(home.found("filed")).containsExactly(id("z"));

    tree.trash("F", false);
    byFeedAlone();
    assertThat(home.indexed("filed")).hasSize(3);

    tree.move("sub", "G");
    byFeedAlone();
    tree.delete("G");
    byFeedAlone();
    assertThat(home.indexed("filed")).hasSize(1);
    assertThat(home.found("filed")).containsExactly(id("x"));
  }

  @Test
  void aGroupThatLosesAFolderLosesItsFiles() {
    addFolders();
    assertThat(foundAs("group:hr")).containsExactlyInAnyOrder(id("x"), id("y"), id("z"));

    tree.share("F", "group:it");
    byFeedAlone();

    assertThat(foundAs("group:hr")).containsExactly(id("z"));
    assertThat(foundAs("group:it")).containsExactlyInAnyOrder(id("x"), id("y"));
  }

  @Test
  void aFileIsHiddenWhileItsReadersCannotBeLookedUp() {
    addFolders();
    drives
        .fake
        .server()
        .fault(request -> request.path().endsWith("/z/permissions"), Reply.status(500));
    tree.put("z", "G", "filed anew");
    byFeedAlone();
    assertThat(foundAs("group:hr")).doesNotContain(id("z"));

    drives.fake.server().heal();
    home.clock.advance(Duration.ofMinutes(16));
    home.report(0, "sync");

    assertThat(foundAs("group:hr")).contains(id("z"));
  }

  @Test
  void aPassFindsWhatTheFeedLeftOut() {
    addFolders();
    drives.remove("r10");
    drives.remove("r11");
    tree.quietly(
        () -> {
          drives.remove("r12");
          drives.remove("r13");
          tree.share("F");
        });
    assertThat(byFeedAlone().get("deleted").asInt()).isEqualTo(2);

    home.clock.advance(Duration.ofHours(13));
    assertThat(home.report(0, "sync").get("deleted").asInt()).isEqualTo(2);
    home.report(0, "sync");

    assertThat(foundAs("group:hr")).containsExactly(id("z"));
  }

  @Test
  void aFileThatWeMayNoLongerReadIsWithdrawnAndReturns() {
    tree.hide("r10", true);
    byFeedAlone();
    assertThat(home.live(SOURCE)).hasSize(11).doesNotContain(id("r10"));

    tree.hide("r10", false);
    byFeedAlone();
    assertThat(home.live(SOURCE)).hasSize(12);
  }

  @Test
  void losingTheWholeDriveHaltsUntilItReturns() {
    tree.hide(DRIVE, true);
    home.run("sync");
    home.run("reconcile");
    assertThat(home.live(SOURCE)).hasSize(12);
    assertThat(home.waiting("halt")).isNotEmpty();

    tree.hide(DRIVE, false);
    home.run("sync");

    assertThat(home.report(0, "reconcile").get("applied").asInt()).isZero();
    assertThat(home.live(SOURCE)).hasSize(12);
    assertThat(home.waiting("halt")).isEmpty();
  }

  protected String id(String item) {
    return drives.idOf(item);
  }

  protected JsonNode byFeedAlone() {
    JsonNode report = home.report(0, "sync");
    assertThat(report.hasNonNull("reconcile")).as("a pass ran").isFalse();
    return report;
  }

  private void addFolders() {
    tree.folder("F", DRIVE);
    tree.folder("sub", "F");
    tree.folder("G", DRIVE);
    tree.share("F", "group:hr", "group:it");
    tree.share("G", "group:hr");
    tree.put("x", "F", "filed");
    tree.put("y", "sub", "filed");
    tree.put("z", "G", "filed");
    assertThat(byFeedAlone().get("applied").asInt()).isEqualTo(3);
  }

  private List<String> foundAs(String principal) {
    return home.json(0, "search", "filed", "--as", principal).findValuesAsText("id");
  }
}
