package dev.staygone.app;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.fixtures.CiOnly;
import dev.staygone.fixtures.drives.FakeGraph;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@CiOnly
class GraphMirrorTest extends DriveMirrorCases<FakeGraph> {
  @Override
  protected FakeGraph start() {
    return new FakeGraph();
  }

  @ParameterizedTest
  @ValueSource(strings = {"resyncChangesUploadDifferences", "resyncUploadDifferences"})
  void deletionsWaitForAPersonOnceTheServerMayHaveLostFiles(String code) {
    tree.quietly(() -> tree.delete("r10"));
    drives
        .fake
        .server()
        .fault(
            request -> request.query("token").matches("0\\.\\d+"), drives.fake.failure(410, code));
    home.run("sync");
    drives.fake.server().heal();
    home.run("reconcile");
    List<String> halts = home.waiting("halt");
    assertThat(home.live(SOURCE)).hasSize(12);
    assertThat(home.text(0, "review", "show", halts.get(0)))
        .contains("may itself have lost records");

    home.text(0, "review", "approve", halts.get(0));
    assertThat(home.live(SOURCE)).hasSize(11);

    drives.remove("r11");
    assertThat(home.report(0, "sync").get("deleted").asInt()).as("once a pass is complete").isOne();
  }

  @Test
  void whatTheFeedReportsMeanwhileWaitsToo() {
    tree.quietly(() -> tree.delete("r10"));
    drives
        .fake
        .server()
        .fault(
            request -> request.query("token").matches("0\\.\\d+"),
            drives.fake.failure(410, "resyncChangesUploadDifferences"));
    home.run("sync");
    drives.fake.server().heal();

    drives.remove("r11");
    home.run("sync");

    assertThat(home.live(SOURCE)).hasSize(12);
  }

  @Test
  void aUserWhoIsDeletedLeavesTheIndexAndReturnsIfRestored() {
    drives.fake.config().put("directory", "users");
    drives.fake.putUser("ada", "Cartographer");
    home.configure("sources: {" + SOURCE + ": " + config() + "}");
    home.report(0, "sync");
    assertThat(home.found("cartographer")).containsExactly("users/ada");

    tree.trash("ada", true);
    byFeedAlone();
    assertThat(home.indexed("cartographer")).isEmpty();

    tree.trash("ada", false);
    byFeedAlone();
    assertThat(home.indexed("cartographer")).hasSize(1);
  }

  @Test
  void noSignedUrlOrSecretIsStored() throws IOException {
    StringBuilder stored = new StringBuilder();
    try (Stream<Path> files = Files.walk(home.folder)) {
      for (Path file :
          files.filter(it -> Files.isRegularFile(it) && !it.endsWith("staygone.yaml")).toList()) {
        stored.append(Files.readString(file, ISO_8859_1));
      }
    }

    assertThat(
            Stream.of("/root/delta", "tempauth", "Bearer ", FakeGraph.SECRET)
                .filter(it -> stored.indexOf(it) >= 0))
        .containsExactly("/root/delta");
  }
}
