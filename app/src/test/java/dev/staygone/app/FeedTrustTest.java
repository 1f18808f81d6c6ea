package dev.staygone.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.app.operations.Installation;
import dev.staygone.app.operations.LocalService;
import dev.staygone.fixtures.MemoryDrive;
import dev.staygone.reconcile.tables.PassLog;
import dev.staygone.testkit.SourceFixture;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FeedTrustTest {
  @RegisterExtension final Home home = new Home();
  private final MemoryDrive drive =
      new MemoryDrive(SourceFixture.Capability.FEED, SourceFixture.Capability.TRASH);
  private final MemoryDrive plain = new MemoryDrive(SourceFixture.Capability.FEED);

  @BeforeEach
  void fill() {
    home.own(drive);
    home.own(plain);
    IntStream.range(10, 50).forEach(i -> plain.put("f" + i, "file"));
  }

  private void configure(String... settings) {
    home.configure("sources: {drive: " + plain.yaml(settings) + "}");
  }

  private void loadTrusted() {
    configure("trust_feed: true");
    home.report(0, "sync");
    assertThat(feed().get("trusted").asBoolean()).isTrue();
    plain.calls.clear();
  }

  private JsonNode feed() {
    return Home.parse(home.run("status", "--json").out()).at("/sources/drive/feed");
  }

  private long passes() {
    return plain.calls.stream().filter("list"::equals).count();
  }

  /** Syncs every six hours. */
  private void pass(int hours) {
    for (int hour = 0; hour < hours; hour += 6) {
      home.clock.advance(Duration.ofHours(6));
      home.report(0, "sync");
    }
  }

  @Test
  void aTrustedFeedProvesTheWindowAndPassesAreWeekly() {
    loadTrusted();

    pass(6 * 24);
    assertThat(passes()).isZero();
    Instant beforeRead = home.clock.instant();
    plain.remove("f10");
    home.report(0, "sync");
    assertThat(Instant.parse(home.report(0, "status").get("proven_as_of").asText()))
        .isAfter(beforeRead);
    assertThat(home.text(0, "status")).contains("the window rests on the feed", "every 7d");

    pass(2 * 24);
    assertThat(passes()).isOne();
    JsonNode report = home.report(0, "report");
    assertThat(report.get("met").asBoolean()).isTrue();
    assertThat(report.get("complete_passes").asInt() + report.get("other_passes").asInt())
        .isEqualTo(2);
    assertThat(home.paged()).isEmpty();
  }

  @Test
  void withoutTheSettingAFeedProvesNothing() {
    configure();
    home.report(0, "sync");
    JsonNode proven = home.report(0, "status").get("proven_as_of");

    pass(6);
    assertThat(home.report(0, "status").get("proven_as_of")).isEqualTo(proven);
    pass(18);

    assertThat(passes()).isEqualTo(3);
    assertThat(home.text(0, "status")).doesNotContain("rests on the feed");
  }

  @Test
  void aServiceKeepsTheProofFreshAndItsLogShort() {
    loadTrusted();
    Installation installation = home.open();
    LocalService service = installation.service(new QuietLog());

    for (int minute = 0; minute < 60; minute++) {
      home.clock.advance(Duration.ofMinutes(1));
      service.step();
    }

    assertThat(installation.inlineOperations().status().current().sources().get("drive").age())
        .isLessThan(Duration.ofMinutes(1));
    List<PassLog.Entry> log =
        installation
            .engine()
            .sources()
            .named("drive")
            .ledger()
            .read(transaction -> PassLog.in(transaction).latest(100));
    assertThat(log).hasSizeBetween(3, 8);
  }

  @Test
  void theCadenceCheckAppliesToTheFeed() {
    configure("trust_feed: true", "feed_every: 23h");
    assertThat(home.text(2, "status"))
        .contains("sources.drive.feed_every", "cannot meet the window");

    home.configure("sources: {docs: {type: folder, path: docs, trust_feed: true}}");
    assertThat(home.text(2, "status")).contains("sources.docs.trust_feed", "has no feed");
  }

  @Test
  void statusGivesEachPathAndWhatTheSourceRetains() {
    drive.put("a", "text");
    home.configure("sources: {drive: " + drive.yaml() + "}");
    home.report(0, "sync");

    assertThat(home.text(0, "status"))
        .contains(
            "4096 bytes retained",
            "on; misses whatever is removed unannounced",
            "on; misses every record that skipped the trash");
  }

  @Test
  void aDroppedFeedStartsAgainWithAPassUnlessItIsOff() {
    loadTrusted();

    assertThat(home.text(0, "feed", "drop", "drive"))
        .contains("removed what the feed kept", "feed_every: off");
    assertThat(feed().get("trusted").asBoolean()).isFalse();
    home.report(0, "sync");
    assertThat(plain.calls).startsWith("start", "list");

    configure("feed_every: off");
    assertThat(home.json(0, "feed", "drop", "drive").get("removed").asBoolean()).isTrue();
    home.report(0, "sync");
    assertThat(home.json(0, "feed", "drop", "drive").get("removed").asBoolean()).isFalse();
    assertThat(feed().get("state").asText()).isEqualTo("off");
  }
}
