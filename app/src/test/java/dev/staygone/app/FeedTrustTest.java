package dev.staygone.app;

import static java.time.temporal.ChronoUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.app.operations.Installation;
import dev.staygone.app.operations.LocalService;
import dev.staygone.reconcile.tables.PassLog;
import dev.staygone.testkit.SourceFixture;
import java.io.IOException;
import java.nio.file.Files;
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
  void theBackstopRemovesWhatTheFeedOmittedCountsItAndEndsTheTrust() {
    loadTrusted();
    plain.remove("f10");
    plain.remove("f11");
    plain.removeUnannounced("f12");
    plain.removeUnannounced("f13");
    pass(6 * 24);
    assertThat(home.indexed("file")).hasSize(38);

    pass(24);

    assertThat(home.indexed("file")).hasSize(36);
    assertThat(feed().get("missed").asInt()).isEqualTo(2);
    assertThat(feed().get("trusted").asBoolean()).isFalse();
    assertThat(passes()).as("the backstop, and the pass that the miss starts").isEqualTo(2);

    pass(6 * 24);
    assertThat(feed().get("trusted").asBoolean()).isFalse();
    assertThat(passes()).isEqualTo(2 + 12);
    pass(30);
    assertThat(feed().get("trusted").asBoolean()).isTrue();
  }

  @Test
  void aMissedDeletionWithdrawsTheFeedsProofsSinceTheLastPass() {
    loadTrusted();
    pass(2 * 24);
    home.report(0, "reconcile");
    Instant lastPass = home.clock.instant();
    plain.removeUnannounced("f10");
    pass(3 * 24);
    assertThat(home.report(0, "report").get("met").asBoolean()).isTrue();

    assertThat(home.report(0, "reconcile").get("deleted").asInt()).isOne();
    Instant found = home.clock.instant();
    pass(24);

    JsonNode report = Home.parse(home.run("report", "--json").out()).at("/sources/drive");
    assertThat(report.get("met").asBoolean()).isFalse();
    assertThat(report.get("breaches")).hasSize(1);
    JsonNode breach = report.at("/breaches/0");
    assertThat(breach.get("causes")).extracting(JsonNode::asText).containsExactly("missed_by_feed");
    assertThat(Instant.parse(breach.get("from").asText()))
        .isCloseTo(lastPass.plus(Duration.ofHours(24)), within(1, MINUTES));
    assertThat(Instant.parse(breach.get("to").asText())).isCloseTo(found, within(1, MINUTES));
    assertThat(home.report(0, "status").get("window").asText()).isEqualTo("met");
  }

  @Test
  void aMissThatIsFoundWithinTheWindowIsNoBreach() {
    loadTrusted();
    plain.removeUnannounced("f10");
    pass(12);

    home.report(0, "reconcile");
    pass(24);

    assertThat(feed().get("missed").asInt()).isOne();
    assertThat(home.report(0, "report").get("met").asBoolean()).isTrue();
  }

  @Test
  void aDeletionThatAPassFindsJustAheadOfTheFeedIsNoMiss() {
    loadTrusted();
    plain.removeUnannounced("f10");
    plain.beforeAnswers =
        () -> {
          plain.beforeAnswers = () -> {};
          plain.announce("f10");
        };

    assertThat(home.report(0, "reconcile").get("deleted").asInt()).isOne();

    assertThat(feed().get("missed").asInt()).isZero();
    assertThat(feed().get("trusted").asBoolean()).isTrue();
  }

  @Test
  void anExpiryEndsTheTrustUntilItsPassCompletesAndExcusesWhatThatFinds() {
    loadTrusted();
    plain.remove("f10");
    plain.expireFeed();
    plain.listingIsDown = true;
    home.report(1, "sync");
    JsonNode proven = home.report(0, "status").get("proven_as_of");
    home.report(1, "sync");
    assertThat(feed().get("trusted").asBoolean()).isFalse();
    assertThat(home.report(0, "status").get("proven_as_of")).isEqualTo(proven);

    plain.listingIsDown = false;

    assertThat(home.report(0, "sync").get("deleted").asInt()).isOne();
    assertThat(feed().get("trusted").asBoolean()).isTrue();
    assertThat(feed().get("missed").asInt()).isZero();
    assertThat(feed().get("expiries").asInt()).isOne();
  }

  @Test
  void aHaltEndsTheTrustAndStartsAPass() {
    loadTrusted();
    IntStream.range(10, 35).forEach(i -> plain.remove("f" + i));

    home.report(3, "sync");

    assertThat(feed().get("trusted").asBoolean()).isFalse();
    assertThat(passes()).isOne();
    home.json(0, "review", "approve", "--all", "--kind", "halt");
    home.report(0, "sync");
    assertThat(home.indexed("file")).hasSize(15);
    assertThat(feed().get("missed").asInt()).isZero();
    assertThat(feed().get("trusted").asBoolean()).isTrue();
  }

  @Test
  void aFeedThatCannotBeReadGivesWayToPassesInTime() {
    loadTrusted();
    pass(48);
    plain.feedIsDown = true;

    home.clock.advance(Duration.ofHours(6));
    home.report(1, "sync");
    assertThat(passes()).isZero();
    home.clock.advance(Duration.ofHours(7));
    home.report(1, "sync");

    assertThat(passes()).isOne();
    home.clock.advance(Duration.ofHours(11));
    assertThat(home.report(0, "status").get("window").asText()).isEqualTo("met");
  }

  @Test
  void aReadProvesNothingWhileItsDeletionIsUndelivered() throws IOException {
    loadTrusted();
    JsonNode proven = home.report(0, "status").get("proven_as_of");
    home.write(".staygone/sinks/index/segments.txt", "someone else's");
    plain.remove("f10");

    home.report(1, "sync");
    assertThat(home.report(0, "status").get("proven_as_of")).isEqualTo(proven);

    Files.delete(home.folder.resolve(".staygone/sinks/index/segments.txt"));
    home.report(0, "sync");
    assertThat(home.report(0, "status").get("proven_as_of")).isNotEqualTo(proven);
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
