package dev.staygone.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.fixtures.wiki.Call;
import dev.staygone.fixtures.wiki.FakeWiki;
import dev.staygone.fixtures.wiki.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A source's listing, its versions and its records disagree. */
class DoubtfulAnswerTest {
  @RegisterExtension final Home home = new Home();

  private FakeWiki wiki(int pages, Map<String, ?> settings) {
    FakeWiki wiki = home.own(FakeWiki.start(pages));
    home.configure("sources: {wiki: " + wiki.sourceYaml(settings) + "}");
    return wiki;
  }

  @Test
  void aFirstSyncThatCanFetchNothingHaltsAndLeavesNoWitness() {
    FakeWiki wiki = wiki(30, Map.of());
    wiki.fault(call -> call.kind() == Call.Kind.FETCH ? Reply.status(404) : null);

    home.json(3, "sync");
    home.json(3, "status");
    assertThat(home.paged()).containsExactly("halt firing");

    wiki.fault(call -> null);
    home.json(0, "sync");
    assertThat(home.indexed("page")).hasSize(30);
    home.json(0, "status");
  }

  @Test
  void aListedPageThatALaggingReplicaLacksArrivesWithoutReview() {
    FakeWiki wiki = home.syncedWiki(5, Map.of());
    wiki.put("fresh", "lagging");
    wiki.fault(call -> call.fetches("fresh") ? Reply.status(404) : null);
    assertThat(home.report(1, "reconcile").get("unknown").asInt()).isOne();

    wiki.fault(call -> null);
    home.json(0, "sync");

    assertThat(home.found("lagging")).containsExactly("fresh");
    assertThat(home.json(0, "show", "wiki", "fresh").findValuesAsText("event"))
        .containsExactly("created");
  }

  @Test
  void aPageThatIsMadeAnewLosesItsOldTextAndThePauseAgesTheProof() {
    FakeWiki wiki = wiki(5, Map.of());
    IntStream.range(0, 3).forEach(n -> wiki.put("faq", "secret"));
    home.json(0, "sync");
    wiki.remove("faq");
    wiki.put("faq", "clean");

    assertThat(home.report(3, "sync").get("status").asText()).isEqualTo("paused");
    assertThat(home.indexed("secret")).isEmpty();
    home.clock.advance(Duration.ofHours(25));
    home.run("sync");
    assertThat(home.report(3, "status").get("window").asText()).isEqualTo("breached");

    home.json(0, "resume", "wiki");
    home.json(0, "reconcile");
    assertThat(home.found("clean")).containsExactly("faq");
  }

  @Test
  void readersThatLeaveTheVersionAloneAreSeenWithinTheWindow() {
    FakeWiki wiki = wiki(5, Map.of("fetch", FakeWiki.fetchWithReaders()));
    wiki.set("p0001", "readers", List.of("staff", "board"));
    home.json(0, "sync");
    wiki.set("p0001", "readers", List.of("board"));

    home.clock.advance(Duration.ofHours(12));
    home.json(0, "sync");

    assertThat(home.json(0, "search", "topic0001", "--as", "staff").findValuesAsText("id"))
        .isEmpty();
    assertThat(home.json(0, "search", "topic0001", "--as", "board").findValuesAsText("id"))
        .hasSize(1);
  }

  @Test
  void aPassMovesTheProofAndADefaultRotationHoldsItBackOnceItIsLate() {
    FakeWiki wiki = home.syncedWiki(5, Map.of("fetch", FakeWiki.fetchWithReaders()));
    Instant loaded = home.clock.instant();
    home.json(0, "reconcile");
    assertThat(Instant.parse(home.report(0, "status").get("proven_as_of").asText()))
        .isAfter(loaded);

    wiki.fault(call -> call.kind() == Call.Kind.FETCH ? Reply.status(400) : null);
    home.clock.advance(Duration.ofHours(25));
    home.run("reconcile");

    assertThat(Instant.parse(home.report(3, "status").get("proven_as_of").asText()))
        .isBefore(loaded);
  }

  @Test
  void aRotationThatTheRateLimitCannotFinishStopsNoDeletionAndIsExplained() {
    FakeWiki wiki =
        home.syncedWiki(
            60,
            Map.of("rate_limit", "200/s", "reconcile", Map.of("probe_every", "200ms")),
            "deletion_window: 1h");
    home.clock.advance(Duration.ofHours(2));
    wiki.remove("p0003");
    wiki.beforeReply(call -> home.clock.advance(Duration.ofMillis(5)));

    assertThat(home.report(0, "sync").get("deleted").asInt()).isOne();

    assertThat(home.text(3, "status")).contains("59 records / rate_limit 200/s");
  }
}
