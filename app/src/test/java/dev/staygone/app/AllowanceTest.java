package dev.staygone.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A folder source's moved files do not count against the allowance. */
class AllowanceTest {
  @RegisterExtension final Home home = new Home();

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
