package dev.staygone.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.fixtures.wiki.FakeWiki;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One allowance bounds what all paths together delete without a person. */
class AllowanceTest {
  @RegisterExtension final Home home = new Home();

  private static String[] pages(int from, int to) {
    return IntStream.range(from, to).mapToObj(FakeWiki::id).toArray(String[]::new);
  }

  @Test
  void aFeedAndAPassShareIt() {
    FakeWiki wiki = home.syncedWiki(60, Map.of("feed", FakeWiki.feedByToken()));
    wiki.remove(pages(0, 10));
    wiki.unlist(pages(10, 20));
    Arrays.stream(pages(10, 20)).forEach(id -> wiki.set(id, "status", "trashed"));

    assertThat(home.report(3, "reconcile").get("deleted").asInt()).isEqualTo(10);
    assertThat(home.indexed("page")).hasSize(50);

    home.json(0, "review", "approve", "--all", "--source", "wiki", "--kind", "halt");
    assertThat(home.indexed("page")).hasSize(40);
  }

  @Test
  void recordsThatAnApprovalFoundPresentAreNotExemptLater() {
    FakeWiki wiki = home.syncedWiki(60, Map.of());
    wiki.unlist(pages(0, 20));
    home.json(3, "reconcile");
    home.json(0, "review", "approve", home.waiting("halt").get(0));

    wiki.remove(pages(0, 19));

    assertThat(home.report(3, "reconcile").get("deleted").asInt()).isZero();
    assertThat(home.indexed("page")).hasSize(60);
  }

  @Test
  void aRenamedFolderCostsNothingAndHidesNoRealLoss() throws IOException {
    IntStream.range(0, 30)
        .forEach(n -> home.write("docs/" + (n < 15 ? "old/" : "other/") + n + ".md", "note " + n));
    home.write("docs/top.md", "top");
    home.configure("sources: {docs: {type: folder, path: docs}}");
    home.json(0, "sync");

    Files.move(home.folder.resolve("docs/old"), home.folder.resolve("docs/new"));
    assertThat(home.report(0, "sync").get("deleted").asInt()).isEqualTo(15);
    assertThat(home.indexed("note")).hasSize(30);

    Files.move(home.folder.resolve("docs/new"), home.folder.resolve("docs/newer"));
    PathUtils.deleteDirectory(home.folder.resolve("docs/other"));
    assertThat(home.report(3, "sync").get("deleted").asInt()).isZero();
  }
}
