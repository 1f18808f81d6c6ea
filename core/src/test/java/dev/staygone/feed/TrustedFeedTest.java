package dev.staygone.feed;

import static dev.staygone.engine.RunReport.Status.FAILED;
import static dev.staygone.engine.RunReport.Status.HALTED;
import static dev.staygone.engine.RunReport.Status.INCOMPLETE;
import static dev.staygone.engine.RunReport.Status.OK;
import static java.time.temporal.ChronoUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.staygone.fixtures.MemoryDrive;
import dev.staygone.ledger.BreachCause;
import dev.staygone.spi.Problem;
import dev.staygone.testing.TestInstallation;
import dev.staygone.testkit.SourceFixture;
import dev.staygone.window.FeedStatus;
import dev.staygone.window.Proof;
import dev.staygone.window.WindowReport;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** How a feed earns and loses trust, and what its reads then prove. */
class TrustedFeedTest {
  @RegisterExtension
  final TestInstallation site = new TestInstallation(SourceFixture.Capability.FEED);

  private final MemoryDrive drive = site.drive;

  @BeforeEach
  void fill() {
    IntStream.range(10, 50).forEach(i -> drive.put("f" + i, "file"));
  }

  private void loadTrusted() {
    site.trustsFeed = true;
    site.load();
    assertThat(feed().trusted()).isTrue();
  }

  private FeedStatus feed() {
    return site.status().feed();
  }

  private long passes() {
    return drive.calls.stream().filter("list"::equals).count();
  }

  /** Syncs every six hours. */
  private void pass(int hours) {
    for (int hour = 0; hour < hours; hour += 6) {
      site.clock.advance(Duration.ofHours(6));
      site.sync(OK);
    }
  }

  @Test
  void theBackstopRemovesWhatTheFeedOmittedCountsItAndEndsTheTrust() {
    loadTrusted();
    drive.remove("f10");
    drive.remove("f11");
    drive.removeUnannounced("f12");
    drive.removeUnannounced("f13");
    pass(6 * 24);
    assertThat(site.sink.containing("file")).hasSize(38);

    pass(24);

    assertThat(site.sink.containing("file")).hasSize(36);
    assertThat(feed().missed()).isEqualTo(2);
    assertThat(feed().trusted()).isFalse();
    assertThat(passes()).as("the backstop, and the pass that the miss starts").isEqualTo(2);

    pass(6 * 24);
    assertThat(feed().trusted()).isFalse();
    assertThat(passes()).isEqualTo(2 + 12);
    pass(30);
    assertThat(feed().trusted()).isTrue();
  }

  @Test
  void aMissedDeletionWithdrawsTheFeedsProofsSinceTheLastPass() {
    loadTrusted();
    pass(2 * 24);
    site.reconcile(OK);
    Instant lastPass = site.clock.instant();
    drive.removeUnannounced("f10");
    pass(3 * 24);
    assertThat(site.windowReport().met()).isTrue();

    assertThat(site.reconcile(OK).counts().deleted()).isOne();
    Instant found = site.clock.instant();
    pass(24);

    WindowReport.Source report = site.windowReport();
    assertThat(report.met()).isFalse();
    assertThat(report.breaches()).hasSize(1);
    WindowReport.Breach breach = report.breaches().get(0);
    assertThat(breach.causes()).containsExactly(BreachCause.MISSED_BY_FEED);
    assertThat(breach.from()).isCloseTo(lastPass.plus(Duration.ofHours(24)), within(1, MINUTES));
    assertThat(breach.to()).isCloseTo(found, within(1, MINUTES));
    assertThat(site.healthyStatus().window()).isEqualTo(Proof.State.MET);
  }

  @Test
  void aMissThatIsFoundWithinTheWindowIsNoBreach() {
    loadTrusted();
    drive.removeUnannounced("f10");
    pass(12);

    site.reconcile(OK);
    pass(24);

    assertThat(feed().missed()).isOne();
    assertThat(site.windowReport().met()).isTrue();
  }

  @Test
  void aDeletionThatAPassFindsJustAheadOfTheFeedIsNoMiss() {
    loadTrusted();
    drive.removeUnannounced("f10");
    drive.beforeAnswers =
        () -> {
          drive.beforeAnswers = () -> {};
          drive.announce("f10");
        };

    assertThat(site.reconcile(OK).counts().deleted()).isOne();

    assertThat(feed().missed()).isZero();
    assertThat(feed().trusted()).isTrue();
  }

  @Test
  void anExpiryEndsTheTrustUntilItsPassCompletesAndExcusesWhatThatFinds() {
    loadTrusted();
    drive.remove("f10");
    drive.expireFeed();
    drive.listingIsDown = true;
    site.sync(INCOMPLETE);
    Instant proven = site.healthyStatus().provenAsOf();
    site.sync(INCOMPLETE);
    assertThat(feed().trusted()).isFalse();
    assertThat(site.healthyStatus().provenAsOf()).isEqualTo(proven);

    drive.listingIsDown = false;

    assertThat(site.sync(OK).counts().deleted()).isOne();
    assertThat(feed().trusted()).isTrue();
    assertThat(feed().missed()).isZero();
    assertThat(feed().expiries()).isOne();
  }

  @Test
  void aHaltEndsTheTrustAndStartsAPass() {
    loadTrusted();
    IntStream.range(10, 35).forEach(i -> drive.remove("f" + i));

    site.sync(HALTED);

    assertThat(feed().trusted()).isFalse();
    assertThat(passes()).isOne();
    site.approveHalt();
    site.sync(OK);
    assertThat(site.sink.containing("file")).hasSize(15);
    assertThat(feed().missed()).isZero();
    assertThat(feed().trusted()).isTrue();
  }

  @Test
  void aFeedThatCannotBeReadGivesWayToPassesInTime() {
    loadTrusted();
    pass(48);
    drive.feedIsDown = true;

    site.clock.advance(Duration.ofHours(6));
    site.sync(FAILED);
    assertThat(passes()).isZero();
    site.clock.advance(Duration.ofHours(7));
    site.sync(INCOMPLETE);

    assertThat(passes()).isOne();
    site.clock.advance(Duration.ofHours(11));
    assertThat(site.healthyStatus().window()).isEqualTo(Proof.State.MET);
  }

  @Test
  void aReadProvesNothingWhileItsDeletionIsUndelivered() {
    loadTrusted();
    Instant proven = site.healthyStatus().provenAsOf();
    site.sink.failure =
        () -> {
          throw Problem.failed("The store is down.", "Wait for it.");
        };
    drive.remove("f10");

    site.sync(INCOMPLETE);
    assertThat(site.healthyStatus().provenAsOf()).isEqualTo(proven);

    site.sink.failure = () -> {};
    site.sync(OK);
    assertThat(site.healthyStatus().provenAsOf()).isNotEqualTo(proven);
  }
}
