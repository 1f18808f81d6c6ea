package dev.staygone.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.app.operations.LocalService;
import dev.staygone.fixtures.wiki.FakeWiki;
import dev.staygone.fixtures.wiki.Reply;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The wall clock jumps ahead, and then back. */
class ClockStepTest {
  private static final Duration JUMP = Duration.ofDays(40);

  @RegisterExtension final Home home = new Home();

  @Test
  void aPassUnderAFastClockProvesNothingAndDelaysNoPass() {
    FakeWiki wiki = home.syncedWiki(20, Map.of());
    home.clock.advance(JUMP);
    home.json(0, "sync");
    home.clock.advance(JUMP.negated());
    wiki.remove("p0002");

    JsonNode status = home.report(3, "status");
    assertThat(status.get("proven_as_of").isNull()).isTrue();
    assertThat(status.get("age_seconds").asDouble()).isNotNegative();

    assertThat(home.report(0, "sync").get("deleted").asInt()).isOne();
    assertThat(home.indexed("topic0002")).isEmpty();
    assertThat(home.report(0, "status").get("window").asText()).isEqualTo("met");
  }

  @Test
  void aRunUnderAFastClockPurgesNothing() {
    home.configure("sources: {catalog: {type: push}}");
    home.push(0, "job", "{'id':'a','generation':1,'text':'apple'}");
    home.json(0, "delete", "catalog", "a");

    home.clock.advance(JUMP);
    home.json(0, "sync");
    home.json(0, "sync");
    home.clock.advance(JUMP.negated());
    home.json(0, "sync");

    home.json(0, "restore", "catalog", "a");
    assertThat(home.found("apple")).containsExactly("a");
  }

  @Test
  void theServiceGoesOnAfterAStepBackAndPagesIfItCannotProveAgain() {
    FakeWiki wiki = home.syncedWiki(20, Map.of());
    LocalService service = home.open().service(new QuietLog());
    service.step();

    home.clock.advance(Duration.ofHours(-5));
    wiki.remove("p0001");
    service.step();
    service.step();
    assertThat(home.indexed("topic0001")).isEmpty();
    assertThat(service.operations().status().current().allMet()).isTrue();

    home.pages.clear();
    wiki.fault(call -> Reply.status(400));
    home.clock.advance(Duration.ofHours(-5));
    service.step();
    assertThat(service.operations().status().current().allMet()).isFalse();
    assertThat(home.paged()).contains("at_risk firing");
  }
}
