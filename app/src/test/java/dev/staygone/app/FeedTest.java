package dev.staygone.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.app.operations.Installation;
import dev.staygone.app.operations.LocalService;
import dev.staygone.engine.Engine;
import dev.staygone.engine.RunReport;
import dev.staygone.feed.FeedRead;
import dev.staygone.operations.SourceOperations;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Readers;
import dev.staygone.testkit.SourceFixture;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FeedTest {
  @RegisterExtension final Home home = new Home();
  private final MemoryDrive drive = new MemoryDrive(SourceFixture.Capability.FEED);

  @BeforeEach
  void fill() {
    home.own(drive);
    IntStream.range(10, 50).forEach(i -> drive.put("f" + i, "file"));
  }

  private void load(String... settings) {
    home.configure("sources: {drive: " + drive.yaml(settings) + "}");
    home.report(0, "sync");
    drive.calls.clear();
    drive.fetched.clear();
  }

  @Test
  void thePositionIsTakenBeforeTheFirstPassAndNotByADryRun() {
    home.configure("sources: {drive: " + drive.yaml() + "}");
    home.report(0, "reconcile", "--dry-run");
    assertThat(drive.calls).containsExactly("list");
    drive.calls.clear();

    home.report(0, "reconcile");
    home.report(0, "sync");

    assertThat(drive.calls).containsExactly("start", "list", "read");
  }

  @Test
  void anEventOnlyNamesARecordToAskAbout() {
    load();
    drive.announce("f10");
    drive.remove("f11");
    drive.put("f11", "back");
    drive.remove("f12");

    assertThat(home.report(0, "sync").get("deleted").asInt()).isOne();

    assertThat(home.live("drive")).contains("f10", "f11").doesNotContain("f12");
    assertThat(drive.calls).containsExactly("read");
  }

  @Test
  void aReadThatFailsResumesAtTheEventThatWasNotCommitted() {
    load();
    drive.put("f10", "first");
    drive.put("f11", "second");
    drive.beforeAnswers =
        () -> {
          if (drive.fetched.contains("f11")) {
            throw Problem.failed("The line dropped.", "Try again.");
          }
        };
    assertThat(home.report(1, "sync").get("status").asText()).isEqualTo("failed");
    drive.beforeAnswers = () -> {};

    JsonNode report = home.report(0, "sync");

    assertThat(report.get("applied").asInt()).isOne();
    assertThat(report.get("unchanged").asInt()).isZero();
    assertThat(home.found("second")).containsExactly("f11");
  }

  @Test
  void aRemovalLeavesTheIndexBeforeTheReadEnds() {
    load();
    drive.remove("f10");
    drive.remove("f11");
    List<Integer> indexed = new ArrayList<>();
    drive.afterFeedPage = () -> indexed.add(home.indexed("file").size());

    home.report(0, "sync");

    assertThat(indexed).containsExactly(39, 38);
  }

  @Test
  void removalsShareOneAllowanceAndHaltPastIt() {
    load();
    IntStream.range(10, 16).forEach(i -> drive.remove("f" + i));
    assertThat(home.report(0, "sync").get("deleted").asInt()).isEqualTo(6);
    String[] more = IntStream.range(20, 26).mapToObj(i -> "f" + i).toArray(String[]::new);
    Stream.of(more).forEach(drive::removeUnannounced);
    drive.announce(more);

    assertThat(home.report(3, "sync").get("deleted").asInt()).isZero();

    assertThat(home.paged()).containsExactly("halt firing");
    home.json(0, "review", "approve", home.waiting("halt").get(0));
    assertThat(home.indexed("file")).hasSize(28);
  }

  @Test
  void aRemovalIsNotBelievedWhileTheCanariesAreGoneToo() {
    load();
    drive.announce("f10");
    drive.probesFindNothing = true;
    home.report(3, "sync");
    assertThat(home.live("drive")).hasSize(40);

    drive.probesFindNothing = false;

    home.report(0, "sync");
    assertThat(home.live("drive")).hasSize(40);
  }

  @Test
  void canariesThatTheSameReadRemovesLaterRaiseNoHalt() {
    load("reconcile: {max_delete_floor: 100}");
    IntStream.range(10, 49).forEach(i -> drive.remove("f" + i));

    assertThat(home.report(0, "sync").get("deleted").asInt()).isEqualTo(39);

    assertThat(home.paged()).isEmpty();
  }

  @Test
  void thePassThatAnExpiryCallsForOutlivesTheRun() {
    load();
    drive.remove("f10");
    drive.expireFeed();
    // Its only step is the read, as if the process had been killed right after.
    Engine engine = home.open().engine();
    RegisteredSource.Pulled mirror = (RegisteredSource.Pulled) engine.sources().named("drive");
    new FeedRead(mirror.run(engine.workspace()), mirror.pull().feedSettings(), () -> {})
        .read(Duration.ZERO);
    assertThat(drive.calls).containsExactly("read", "start");

    assertThat(home.report(0, "sync").get("deleted").asInt()).isOne();
    home.report(0, "sync");

    assertThat(drive.calls).containsExactly("read", "start", "read", "list", "read");
  }

  @Test
  void aRefusedFeedMeansPassesUntilItIsGranted() {
    drive.refusesFeed = true;
    load();
    drive.remove("f10");
    assertThat(home.report(0, "sync").get("deleted").asInt()).isZero();

    drive.refusesFeed = false;

    assertThat(home.report(0, "sync").get("deleted").asInt()).isOne();
    assertThat(drive.calls).containsExactly("start", "start", "list");
  }

  @Test
  void anEventThatNamesNoRecordsForcesAPass() {
    load();
    drive.removeUnannounced("f10");
    drive.announceAnything();

    assertThat(home.report(0, "sync").get("deleted").asInt()).isOne();
  }

  @Test
  void aRemovedFolderTakesAllBeneathItAndBringsItBack() {
    drive.putIn("x", "kept", "F");
    drive.putIn("y", "kept", "sub", "F");
    drive.putIn("moved", "kept", "F");
    drive.putIn("sibling", "kept", "G");
    load();
    drive.putIn("moved", "kept", "G");
    home.report(0, "sync");

    drive.trashFolder("F");
    assertThat(home.report(0, "sync").get("deleted").asInt()).isEqualTo(2);
    assertThat(home.found("kept")).containsExactlyInAnyOrder("moved", "sibling");
    assertThat(home.indexed("kept")).hasSize(2);
    drive.fetched.clear();

    drive.restoreFolder("F");
    home.report(0, "sync");

    assertThat(home.indexed("kept")).hasSize(4);
    assertThat(drive.fetched).containsExactlyInAnyOrder("x", "y");
    assertThat(drive.calls).doesNotContain("list");
  }

  @Test
  void aPurgeForgetsARecordsFolders() {
    drive.putIn("x", "kept", "F");
    load("purge_after: 1m");
    drive.trashFolder("F");
    home.report(0, "sync");
    home.clock.advance(Duration.ofMinutes(2));
    assertThat(home.report(0, "sync").get("purged").asInt()).isOne();
    drive.fetched.clear();

    drive.restoreFolder("F");
    home.report(0, "sync");

    assertThat(drive.fetched).isEmpty();
  }

  @Test
  void aGroupThatLosesAFolderLosesItsFiles() {
    drive.putIn("x", "plan", "F");
    drive.shareFolder("F", Readers.only("group:a", "group:b"));
    load();

    drive.shareFolder("F", Readers.only("group:b"));
    home.report(0, "sync");

    assertThat(home.json(0, "search", "plan", "--as", "group:a").get("hits")).isEmpty();
    assertThat(home.json(0, "search", "plan", "--as", "group:b").get("hits")).hasSize(1);
  }

  @Test
  void aFileThatWasOnItsWayInWhenItsFolderWentIsAskedAboutAgain() {
    drive.putIn("a", "late", "F");
    home.configure("sources: {drive: " + drive.yaml() + "}");
    Installation installation = home.open();
    Engine engine = installation.engine();
    RegisteredSource.Pulled mirror = (RegisteredSource.Pulled) engine.sources().named("drive");
    AtomicBoolean once = new AtomicBoolean();
    drive.beforeAnswers =
        () -> {
          if (drive.fetched.contains("a") && !once.getAndSet(true)) {
            drive.trashFolder("F");
            new FeedRead(mirror.run(engine.workspace()), mirror.pull().feedSettings(), () -> {})
                .read(Duration.ZERO);
          }
        };

    installation.inlineOperations().sources().sync("drive");

    assertThat(home.live("drive")).hasSize(40).doesNotContain("a");
  }

  @Test
  void aServiceReadsAtTheFeedsPaceOrTheConfigs() {
    for (Map.Entry<String, Integer> pace :
        Map.of("sync_every: 1m", 6, "feed_every: 10s", 3, "feed_every: off", 0).entrySet()) {
      load(pace.getKey());
      LocalService service = home.open().service(new QuietLog());
      for (int second = 0; second < 28; second++) {
        service.step();
        home.clock.advance(Duration.ofSeconds(1));
      }
      assertThat(drive.calls)
          .as(pace.getKey())
          .isEqualTo(Collections.nCopies(pace.getValue(), "read"));
    }
  }

  @Test
  void aServiceDoesNotListWithoutRestForAFeedThatAlwaysExpires() {
    load();
    LocalService service = home.open().service(new QuietLog());

    for (int round = 0; round < 10; round++) {
      drive.expireFeed();
      service.step();
      home.clock.advance(Duration.ofSeconds(10));
    }

    assertThat(drive.calls).filteredOn("list"::equals).hasSize(2);
  }

  @Test
  void twoProcessesNeverReadAtOnce() throws Exception {
    load();
    drive.put("f10", "edited");
    SourceOperations other = home.open().inlineOperations().sources();
    AtomicReference<CompletableFuture<RunReport>> second = new AtomicReference<>();
    drive.afterFeedPage =
        () -> {
          second.set(CompletableFuture.supplyAsync(() -> other.sync("drive")));
          assertThat(second.get()).failsWithin(Duration.ofMillis(300));
          assertThat(drive.calls).containsExactly("read");
        };

    home.report(0, "sync");

    assertThat(second.get().get().sources().get("drive").counts().applied()).isZero();
    assertThat(drive.calls).containsExactly("read", "read");
  }
}
