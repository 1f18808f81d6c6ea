package dev.staygone.app.pagers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.alert.Pager;
import dev.staygone.alert.Pager.Message;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PagerDutyPagerTest {
  private static final String KEY = "hush".repeat(8);
  private static final Instant RAISED = Instant.parse("2026-03-01T10:00:00.123456Z");

  @RegisterExtension final Receiver receiver = new Receiver(202);

  @Test
  void aPageItsRepeatAndItsResolutionShareOneKey() {
    Pager pager = open(Map.of("routing_key", KEY + "\n"));

    pager.send(page("halt-wiki", "\"wiki\" <halted> é", false));
    pager.send(page("halt-wiki", "\"wiki\" <halted> é", false));
    pager.send(page("halt-wiki", "It is over.", true));

    JsonNode trigger =
        Receiver.parse(
            """
            {"routing_key": "KEY", "event_action": "trigger", "dedup_key": "halt-wiki",
             "client": "Staygone",
             "payload": {"summary": "\\"wiki\\" <halted> é", "source": "wiki", "severity": "critical",
                         "timestamp": "2026-03-01T10:00:00.123Z", "class": "halt",
                         "custom_details": {"summary": "\\"wiki\\" <halted> é", "next_step": "Look."}}}
            """
                .replace("KEY", KEY));
    JsonNode resolve =
        Receiver.parse(
            """
            {"routing_key": "KEY", "event_action": "resolve", "dedup_key": "halt-wiki"}
            """
                .replace("KEY", KEY));
    assertThat(receiver.posts).map(Receiver.Post::json).containsExactly(trigger, trigger, resolve);
  }

  @Test
  void longKeysStayApartAndALongSummaryIsCutBetweenCharacters() {
    Pager pager = open(Map.of("routing_key", KEY, "severity", "Warning"));
    String summary = "a" + "😀".repeat(300);

    pager.send(page("k".repeat(255) + "1", summary, false));
    pager.send(page("k".repeat(255) + "2", summary, false));
    pager.send(page("k".repeat(255) + "1", summary, true));

    List<String> keys =
        receiver.posts.stream().map(post -> post.json().get("dedup_key").asText()).toList();
    assertThat(keys.get(0)).hasSizeLessThan(256).isNotEqualTo(keys.get(1)).isEqualTo(keys.get(2));
    JsonNode payload = receiver.posts.get(0).json().get("payload");
    assertThat(payload.get("summary").asText()).isEqualTo("a" + "😀".repeat(255));
    assertThat(payload.at("/custom_details/summary").asText()).isEqualTo(summary);
    assertThat(payload.get("severity").asText()).isEqualTo("warning");
  }

  @Test
  void aRateLimitIsRetriedAndARefusalIsNot() {
    receiver.statuses.addAll(List.of(429, 400));

    assertThatThrownBy(() -> open(Map.of("routing_key", KEY)).send(page("i", "Halted.", false)))
        .hasMessage("The pager answered HTTP 400.");
    assertThat(receiver.posts).hasSize(2);
  }

  @Test
  void aWrongSettingIsNamedAndNotQuoted() {
    receiver.assertRefused("pagerduty", Map.of(), "routing_key");
    receiver.assertRefused("pagerduty", Map.of("routing_key", "hush"), "routing_key");
    receiver.assertRefused("pagerduty", Map.of("routing_key", KEY, "severity", "hush"), "severity");
  }

  private Pager open(Map<String, ?> settings) {
    return receiver.open("pagerduty", settings, Clock.systemUTC());
  }

  private static Message page(String incident, String summary, boolean resolved) {
    String id = UUID.randomUUID().toString();
    return new Message(id, incident, "halt", "wiki", summary, "Look.", RAISED, resolved);
  }
}
