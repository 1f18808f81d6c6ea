package dev.staygone.deletion;

import static dev.staygone.engine.RunReport.Status.HALTED;
import static dev.staygone.engine.RunReport.Status.INCOMPLETE;
import static dev.staygone.engine.RunReport.Status.OK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.audit.AuditReport;
import dev.staygone.audit.ForeignSink;
import dev.staygone.audit.StoredIdFormat;
import dev.staygone.engine.RunReport;
import dev.staygone.fixtures.MemoryDrive;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.SourceVersion;
import dev.staygone.reconcile.PassReport;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.ForeignStore;
import dev.staygone.sync.RecordFetcher;
import dev.staygone.testing.TestInstallation;
import dev.staygone.testkit.SourceFixture;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every path that deletes must pass the same check. */
class DeletionCheckTest {
  private static final FetchAnswer UNKNOWN = new FetchAnswer.Unknown("HTTP 503");

  @RegisterExtension
  final TestInstallation site = new TestInstallation(SourceFixture.Capability.FEED);

  private final MemoryDrive drive = site.drive;
  private final Set<String> foreignRows = new TreeSet<>();

  private enum Route {
    PASS,
    FEED,
    DRY_RUN,
    AUDIT
  }

  @BeforeEach
  void load() {
    ids(10, 50).forEach(id -> drive.put(id, "file " + id));
    foreignRows.addAll(ids(10, 50));
    site.foreignSinks.put(
        "theirs", new ForeignSink(new SetStore(foreignRows), StoredIdFormat.EXACT, Set.of()));
    site.load();
  }

  private record SetStore(Set<String> stored) implements ForeignStore {
    @Override
    public void scan(Consumer<String> ids) {
      stored.forEach(ids);
    }

    @Override
    public void remove(List<String> ids) {
      ids.forEach(stored::remove);
    }
  }

  private static List<String> ids(int from, int to) {
    return IntStream.range(from, to).mapToObj(n -> "f" + n).toList();
  }

  /** Lets the route find the records that are no longer listed, and returns how many it deletes. */
  private long run(Route route, RunReport.Status expected, List<String> candidates) {
    return switch (route) {
      case PASS -> site.reconcile(expected).counts().deleted();
      case FEED -> {
        drive.announce(candidates.toArray(String[]::new));
        yield site.sync(expected).counts().deleted();
      }
      case DRY_RUN -> {
        PassReport.Preview preview = site.dryRun(expected).reconcile().dryRun();
        assertThat(site.live()).hasSize(40);
        yield preview.wouldDelete();
      }
      case AUDIT -> {
        AuditReport report = audit();
        assertThat(report.status().name()).as("%s", report).isEqualTo(expected.name());
        assertThat(foreignRows).hasSize(40 - (int) report.removed());
        yield report.removed();
      }
    };
  }

  private AuditReport audit() {
    return site.operations()
        .audits()
        .run(TestInstallation.SOURCE, "theirs", TestInstallation.OPERATOR);
  }

  @ParameterizedTest
  @EnumSource
  void onlyWhatAProbeConfirmsIsDeleted(Route route) {
    ids(10, 13).forEach(drive::removeUnannounced);
    drive.unlisted.add("f13");

    assertThat(run(route, OK, ids(10, 14))).isEqualTo(3);
    assertThat(site.live()).containsAll(ids(13, 50));
    assertThat(foreignRows).containsAll(ids(13, 50));
  }

  @ParameterizedTest
  @EnumSource
  void exactlyTheCapIsDeleted(Route route) {
    ids(10, 20).forEach(drive::removeUnannounced);

    assertThat(run(route, OK, ids(10, 20))).isEqualTo(10);
  }

  @ParameterizedTest
  @EnumSource
  void oneOverTheCapDeletesNothing(Route route) {
    ids(10, 21).forEach(drive::removeUnannounced);

    assertThat(run(route, HALTED, ids(10, 21))).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void aProbeThatFindsNothingDeletesNothing(Route route) {
    drive.unlisted.add("f10");
    drive.probesFindNothing = true;

    assertThat(run(route, HALTED, List.of("f10"))).isZero();
  }

  @ParameterizedTest
  @EnumSource(names = {"PASS", "DRY_RUN", "AUDIT"})
  void aProbeThatBreaksAfterTheFirstCanariesDeletesNothing(Route route) {
    drive.unlisted.add("f10");
    drive.beforeAnswers = () -> drive.probesFindNothing = true;

    assertThat(run(route, HALTED, List.of("f10"))).isZero();
    assertThat(drive.fetched).contains("f10");
  }

  @ParameterizedTest
  @EnumSource(names = {"PASS", "DRY_RUN", "AUDIT"})
  void aProbeThatRecoversBeforeTheLastCanariesDeletesNothing(Route route) {
    drive.unlisted.add("f10");
    drive.probesFindNothing = true;
    drive.beforeAnswers = () -> drive.probesFindNothing = !drive.fetched.contains("f10");

    assertThat(run(route, HALTED, List.of("f10"))).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void canariesWithoutAnAnswerDeleteNothing(Route route) {
    drive.removeUnannounced("f10");
    ids(11, 50).forEach(id -> drive.forcedAnswers.put(id, UNKNOWN));

    assertThat(run(route, INCOMPLETE, List.of("f10"))).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void aCandidateWithoutAnAnswerStays(Route route) {
    ids(10, 12).forEach(drive::removeUnannounced);
    drive.forcedAnswers.put("f11", UNKNOWN);

    assertThat(run(route, INCOMPLETE, ids(10, 12))).isOne();
    assertThat(site.live()).contains("f11");
    assertThat(foreignRows).contains("f11");
  }

  @Test
  void deniedAndExcludedRecordsLeaveOurSinksButNotAForeignStore() {
    drive.unlisted.addAll(ids(10, 12));
    drive.forcedAnswers.putAll(Map.of("f10", FetchAnswer.DENIED, "f11", FetchAnswer.EXCLUDED));

    assertThat(run(Route.PASS, OK, List.of())).isEqualTo(2);
    assertThat(run(Route.AUDIT, INCOMPLETE, List.of())).isZero();
  }

  @Test
  void excludedRecordsDoNotCountAgainstAnAuditsCapAndTheGhostsAreProbedAgain() {
    drive.unlisted.addAll(ids(10, 32));
    ids(10, 30).forEach(id -> drive.forcedAnswers.put(id, FetchAnswer.EXCLUDED));
    drive.removeUnannounced("f30");
    drive.forcedAnswers.put("f31", FetchAnswer.GONE);
    drive.beforeAnswers =
        () -> {
          if (drive.fetched.contains("f31")) {
            drive.forcedAnswers.remove("f31");
          }
        };

    AuditReport report = audit();

    assertThat(report.ghosts()).isEqualTo(2);
    assertThat(report.foreign().outsideFilters()).isEqualTo(20);
    assertThat(foreignRows).hasSize(39).doesNotContain("f30");
  }

  @Test
  void aFeedAndAPassShareOneAllowance() {
    ids(10, 20).forEach(drive::remove);
    ids(20, 30).forEach(drive::removeUnannounced);

    assertThat(site.reconcile(HALTED).counts().deleted()).isEqualTo(10);
    assertThat(site.sink.containing("file")).hasSize(30);

    site.approveHalt();
    assertThat(site.sink.containing("file")).hasSize(20);
  }

  @Test
  void theAllowanceReturnsAfterOneCycle() {
    ids(10, 20).forEach(drive::removeUnannounced);
    site.reconcile(OK);
    drive.removeUnannounced("f20");
    site.dryRun(HALTED);
    site.reconcile(HALTED);

    site.clock.advance(Duration.ofHours(12));
    assertThat(site.reconcile(OK).counts().deleted()).isOne();
  }

  @Test
  void recordsThatAnApprovalFoundPresentAreNotExemptLater() {
    drive.unlisted.addAll(ids(10, 30));
    site.reconcile(HALTED);
    site.approveHalt();

    ids(10, 29).forEach(drive::removeUnannounced);
    assertThat(site.reconcile(HALTED).counts().deleted()).isZero();
    assertThat(site.sink.containing("file")).hasSize(40);
  }

  @Test
  void anApprovalLiftsTheCapButNotTheCanaries() {
    ids(10, 30).forEach(drive::removeUnannounced);
    site.reconcile(HALTED);

    drive.probesFindNothing = true;
    assertThat(site.tryToApproveHalt()).isNotEmpty();
    assertThat(site.live()).hasSize(40);

    drive.probesFindNothing = false;
    site.approveHalt();
    assertThat(site.live()).containsExactlyInAnyOrderElementsOf(ids(30, 50));
  }

  @Test
  void theLastRecordsGoOnlyWithAWaiverOfTheCanaries() {
    ids(10, 50).forEach(drive::removeUnannounced);
    site.reconcile(HALTED);
    assertThat(site.halt().findings().waivesCanaries()).isTrue();

    site.approveHalt();
    assertThat(site.sink.records).isEmpty();
  }

  @Test
  void aRecordThatReturnsBetweenItsProbeAndTheCommitIsProbedAgainAndKept() {
    drive.removeUnannounced("f10");
    AtomicBoolean once = new AtomicBoolean();
    drive.beforeAnswers =
        () -> {
          if (drive.fetched.contains("f10") && !once.getAndSet(true)) {
            drive.put("f10", "back");
            new RecordFetcher(site.newRun(), "changes")
                .fetchAndApply(
                    List.of(
                        new FetchRequest(site.ledger().keyOf("f10"), "f10", SourceVersion.NONE)));
          }
        };

    assertThat(site.reconcile(OK).reconcile().stillPresent()).isOne();
    assertThat(site.sink.containing("back")).containsExactly("f10");
  }

  @Test
  @Timeout(30)
  void aBatchSizeOfZeroFailsTheRunAndDeletesNothing() {
    drive.batchSize = 0;
    drive.remove("f10");
    drive.put("new", "file");

    site.reconcile(RunReport.Status.FAILED);
    assertThat(site.live()).hasSize(40).contains("f10").doesNotContain("new");
  }
}
