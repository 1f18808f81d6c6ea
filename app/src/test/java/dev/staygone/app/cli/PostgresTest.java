package dev.staygone.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.app.Home;
import dev.staygone.fixtures.MemoryDrive;
import dev.staygone.fixtures.TestPostgres;
import dev.staygone.fixtures.wiki.FakeWiki;
import dev.staygone.testkit.SourceFixture;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PostgresTest {
  @RegisterExtension final Home home = new Home();

  @Test
  void anInstallationMovesToPostgresAndGoesOn() {
    String url = home.own(TestPostgres.create()).url();
    FakeWiki wiki = home.syncedWiki(30, Map.of());
    home.json(0, "delete", "wiki", "p0001");

    assertThat(home.text(0, "ledger", "copy", url)).contains("Copied and verified");
    assertThat(home.text(2, "sync")).contains("moved");
    home.configure("ledger: \"" + url + "\"", "sources: {wiki: " + wiki.sourceYaml(Map.of()) + "}");
    wiki.remove("p0002");

    assertThat(home.json(0, "reconcile").at("/sinks/index/delivered").asInt()).isEqualTo(1);
    assertThat(home.found("page")).hasSize(28).doesNotContain("p0001", "p0002");
    assertThat(home.report(0, "status").get("window").asText()).isEqualTo("met");
    assertThat(home.report(0, "report").get("met").asBoolean()).isTrue();
  }

  @Test
  void aFeedKeepsItsPositionAndFoldersInPostgres() {
    MemoryDrive drive = home.own(new MemoryDrive(SourceFixture.Capability.FEED));
    IntStream.range(0, 60).forEach(i -> drive.putIn("f" + i, "file", "root", i < 3 ? "F" : "G"));
    home.configure(
        "ledger: \"" + home.own(TestPostgres.create()).url() + "\"",
        "sources: {drive: " + drive.yaml("trust_feed: true") + "}");
    assertThat(home.text(0, "doctor")).contains("There is none yet");
    home.report(0, "sync");

    IntStream.range(0, 4).forEach(round -> home.report(0, "sync"));
    drive.putIn("f0", "file", "root", "G");
    drive.trashFolder("F");
    assertThat(home.report(0, "sync").get("deleted").asInt()).isEqualTo(2);
    drive.removeUnannounced("f10");
    assertThat(home.report(0, "reconcile").get("deleted").asInt()).isOne();
    assertThat(home.report(0, "status").at("/feed/missed").asInt()).isOne();
    drive.restoreFolder("F");
    drive.expireFeed();
    home.report(0, "sync");

    assertThat(home.indexed("file")).hasSize(59);
  }
}
