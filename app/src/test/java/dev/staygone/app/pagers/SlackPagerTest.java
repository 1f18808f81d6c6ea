package dev.staygone.app.pagers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.staygone.alert.Pager;
import dev.staygone.alert.Pager.Message;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SlackPagerTest {
  private static final Instant RAISED = Instant.parse("2026-03-01T10:00:00.5Z");

  @RegisterExtension final Receiver receiver = new Receiver(200);
  private Instant now = RAISED;

  @Test
  void textStaysText() {
    open(Map.of())
        .send(
            new Message(
                "1", "i", "halt", "<!channel>", "*A* &lt; %s", "See <a|b>.", RAISED, false));

    assertThat(receiver.posts)
        .map(Receiver.Post::json)
        .containsExactly(
            Receiver.parse(
                """
                {"text": "[Staygone] Firing: halt on &lt;!channel&gt;, since 2026-03-01T10:00:00Z.\
                \\n*A* &amp;lt; %s\\nSee &lt;a|b&gt;.",
                 "mrkdwn": false, "unfurl_links": false, "unfurl_media": false}
                """));
  }

  @Test
  void anIncidentIsPostedOnceAnHourAndOthersAreNotHeldBack() {
    Pager pager = open(Map.of());

    for (int minutes = 0; minutes <= 75; minutes += 15) {
      now = RAISED.plus(Duration.ofMinutes(minutes));
      pager.send(page("halt-wiki", "at " + minutes, false));
    }
    pager.send(page("halt-docs", "another", false));

    assertThat(summaries()).containsExactly("at 0", "at 60", "another");
  }

  @Test
  void aResolutionAndAFreshIncidentArePostedAtOnce() {
    Pager pager = open(Map.of("repeat_every", "1d"));

    pager.send(page("halt-wiki", "first", false));
    now = RAISED.plus(Duration.ofHours(2));
    pager.send(page("halt-wiki", "repeat", false));
    pager.send(page("halt-wiki", "over", true));
    pager.send(page("halt-wiki", "again", false));

    assertThat(summaries()).containsExactly("first", "over", "again");
    assertThat(receiver.posts.get(1).body()).contains("Resolved: halt on wiki.");
  }

  @Test
  void aPostThatFailedDoesNotCountAsPosted() {
    Pager pager = open(Map.of());
    receiver.statuses.add(404);

    assertThatThrownBy(() -> pager.send(page("halt-wiki", "lost", false)))
        .hasMessage("The pager answered HTTP 404.");
    pager.send(page("halt-wiki", "retried", false));

    assertThat(summaries()).containsExactly("lost", "retried");
  }

  @Test
  void aWrongSettingIsNamedAndNotQuoted() {
    receiver.assertRefused("slack", Map.of("url", "hush"), "url");
    receiver.assertRefused("slack", Map.of("channel", "hush"), "channel");
  }

  private List<String> summaries() {
    return receiver.posts.stream()
        .map(post -> post.json().get("text").asText().lines().toList().get(1))
        .toList();
  }

  private Pager open(Map<String, ?> settings) {
    InstantSource time = () -> now;
    return receiver.open("slack", settings, time.withZone(ZoneOffset.UTC));
  }

  private static Message page(String incident, String summary, boolean resolved) {
    return new Message(summary, incident, "halt", "wiki", summary, "Look.", RAISED, resolved);
  }
}
