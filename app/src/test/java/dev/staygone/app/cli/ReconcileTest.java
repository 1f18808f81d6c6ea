package dev.staygone.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.app.Home;
import dev.staygone.fixtures.wiki.Call;
import dev.staygone.fixtures.wiki.FakeWiki;
import dev.staygone.fixtures.wiki.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ReconcileTest {
  @RegisterExtension final Home home = new Home();

  private static String[] first(int count) {
    return IntStream.range(0, count).mapToObj(FakeWiki::id).toArray(String[]::new);
  }

  @Test
  void itFindsWhatChangesCannotAndSparesAListingMiss() {
    FakeWiki wiki = home.syncedWiki(40, Map.of());
    wiki.remove("p0010");
    wiki.unlist("p0020");
    assertThat(home.report(0, "sync").get("deleted").asInt()).isZero();
    assertThat(home.text(0, "reconcile", "--dry-run")).contains("would delete 1", "p0010");
    assertThat(home.live("wiki")).hasSize(40);
    wiki.forgetCalls();

    JsonNode report = home.report(0, "reconcile");

    assertThat(report.at("/reconcile/candidates").asInt()).isEqualTo(2);
    assertThat(report.at("/reconcile/still_present").asInt()).isEqualTo(1);
    assertThat(wiki.calls(Call.Kind.FETCH)).hasSizeLessThanOrEqualTo(2 + 5);
    assertThat(home.live("wiki")).containsExactlyInAnyOrderElementsOf(wiki.ids());
  }

  @Test
  void anArchivedPageLeavesAndReturnsOnApproval() {
    FakeWiki wiki = home.syncedWiki(20, Map.of());
    wiki.trash("p0004");
    home.json(0, "reconcile");
    assertThat(home.indexed("topic0004")).isEmpty();

    wiki.untrash("p0004");
    assertThat(home.report(0, "reconcile").get("held").asInt()).isEqualTo(1);
    assertThat(home.indexed("topic0004")).isEmpty();

    home.json(0, "review", "approve", home.waiting("hold").get(0));
    assertThat(home.found("topic0004")).containsExactly("p0004");
  }

  @Test
  void rotationFindsAnArchivedPageThatIsStillListed() {
    FakeWiki wiki = home.syncedWiki(20, Map.of("reconcile", Map.of("probe_every", "1h")));
    wiki.fault(call -> call.fetches("p0004") ? Reply.json(Map.of("status", "trashed")) : null);
    home.clock.advance(Duration.ofMinutes(61));

    assertThat(home.report(0, "sync").get("deleted").asInt()).isEqualTo(1);
    assertThat(home.indexed("topic0004")).isEmpty();
  }

  @Test
  void aPageThatAlwaysFailsDeletesNothing() {
    FakeWiki wiki = home.syncedWiki(30, Map.of("retry", Map.of("attempts", 1)));
    wiki.largestPage(10);
    wiki.remove("p0001");
    wiki.fault(call -> call.lists(2) ? Reply.status(429) : null);

    assertThat(home.report(1, "reconcile").get("status").asText()).isEqualTo("incomplete");
    assertThat(home.live("wiki")).hasSize(30);
  }

  @Test
  void aCutListingErodesNothingInTenRunsAndPagesOnce() {
    FakeWiki wiki = home.syncedWiki(40, Map.of());
    wiki.unlist(first(20));
    for (int run = 0; run < 10; run++) {
      assertThat(home.text(3, "reconcile")).contains("20 of 20 probed still exist");
    }

    assertThat(home.live("wiki")).hasSize(40);
    assertThat(home.paged()).containsExactly("halt firing");
    assertThat(home.pages.toString()).contains("wiki").doesNotContain("p00");
  }

  @Test
  void lostScopeHaltsAndAHealthyPassClearsItWithNoNewWork() {
    FakeWiki wiki = home.syncedWiki(20, Map.of());
    wiki.fault(
        call ->
            call.kind() == Call.Kind.FETCH
                ? Reply.status(404)
                : Reply.json(Map.of("items", List.of())));
    home.json(3, "reconcile");
    wiki.fault(call -> null);

    assertThat(home.json(0, "reconcile").at("/sinks/index/delivered").asInt(-1)).isZero();
    assertThat(home.live("wiki")).hasSize(20);
    assertThat(home.paged()).containsExactly("halt firing", "halt resolved");
  }

  @Test
  void approvalDeletesOnlyTheCandidatesThatAreGone() {
    FakeWiki wiki = home.syncedWiki(40, Map.of());
    wiki.remove(first(15));
    wiki.unlist("p0030");
    String advice = home.report(3, "reconcile").at("/problems/0/next_step").asText();
    wiki.remove("p0031");
    String key = advice.substring(advice.indexOf("halt:")).split(" ", -1)[0];
    assertThat(home.text(0, "review", "show", key))
        .contains("15 of 16 probed are gone", "present    p0030");

    assertThat(home.json(0, "review", "approve", key).get("deleted").asInt()).isEqualTo(15);
    assertThat(home.live("wiki")).hasSize(25).contains("p0030", "p0031");
  }

  @Test
  void dismissalDeletesNothingAndProvesNothing() {
    FakeWiki wiki = home.syncedWiki(40, Map.of());
    JsonNode proven = home.report(0, "status").get("proven_as_of");
    wiki.remove(first(15));
    home.json(3, "reconcile");

    home.json(0, "review", "dismiss", home.waiting("halt").get(0));

    assertThat(home.live("wiki")).hasSize(40);
    assertThat(home.report(0, "status").get("proven_as_of")).isEqualTo(proven);
  }

  @Test
  void aPageCreatedBehindTheListingStays() {
    FakeWiki wiki = home.syncedWiki(30, Map.of());
    wiki.largestPage(10);
    wiki.fault(
        call -> {
          if (call.lists(2)) {
            wiki.put("a", "latecomer");
            home.json(0, "sync");
          }
          return null;
        });

    assertThat(home.report(0, "reconcile").get("deleted").asInt()).isZero();
    assertThat(home.found("latecomer")).containsExactly("a");
  }

  @Test
  void aRowSkippedByShiftingOffsetsIsProbedAndKept() {
    FakeWiki wiki = home.syncedWiki(30, Map.of());
    wiki.largestPage(10);
    wiki.fault(
        call -> {
          if (call.lists(1)) {
            wiki.remove("p0003");
          }
          return null;
        });

    assertThat(home.report(0, "reconcile").at("/reconcile/still_present").asInt()).isEqualTo(1);
    assertThat(home.live("wiki")).contains("p0010");
  }

  @Test
  void aNumberAndAStringAreOneRecord() {
    FakeWiki wiki = home.syncedWiki(3, Map.of());
    wiki.put("42", "answer");
    home.json(0, "sync");
    wiki.set("42", "id", 42);

    assertThat(home.report(0, "reconcile").at("/reconcile/candidates").asInt(-1)).isZero();
    assertThat(home.live("wiki")).hasSize(4);
  }

  @Test
  void aRunOverOneSourceLeavesTheOtherUntouched() {
    FakeWiki one = home.own(FakeWiki.start(5));
    home.configure("sources: {a: %1$s, b: %1$s}".formatted(one.sourceYaml(Map.of())));
    home.json(0, "sync");
    one.remove("p0001");

    home.json(0, "reconcile", "a");

    assertThat(home.live("a")).hasSize(4);
    assertThat(home.live("b")).hasSize(5);
  }

  @Test
  void aMovedPageStaysAndAVanishedPartitionStillGetsItsPass() {
    FakeWiki wiki = home.syncedWiki(20, Map.of("list", FakeWiki.listBySpace()));
    wiki.move("p0001", "attic");
    wiki.move("p0002", "attic");
    assertThat(home.report(0, "reconcile").get("deleted").asInt()).isZero();

    wiki.remove("p0001", "p0002");

    assertThat(home.report(0, "reconcile").get("deleted").asInt()).isEqualTo(2);
    assertThat(home.live("wiki")).hasSize(18);
  }
}
