package dev.staygone.app.pagers;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.staygone.alert.Pager;
import dev.staygone.spi.DoctorFinding;
import dev.staygone.spi.Settings;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Posts to a Slack incoming webhook. Slack does not merge repeats, so this class limits them. */
final class SlackPager implements Pager {
  private final JsonPoster poster;
  private final Duration repeatEvery;
  private final Clock clock;

  /** When each open incident was last posted. */
  private final Map<String, Instant> posted = new HashMap<>();

  SlackPager(Settings settings, Clock clock) {

    URI url = settings.get(PagerOptions.SLACK_URL);
    poster = JsonPoster.to(url, settings);
    repeatEvery = settings.get(PagerOptions.REPEAT_EVERY);
    this.clock = clock;
  }

  @Override
  public synchronized void send(Message message) {
    Instant now = clock.instant();
    posted.values().removeIf(time -> Duration.between(time, now).abs().compareTo(repeatEvery) >= 0);
    if (message.resolved()) {
      posted.remove(message.incident());
      post(
          "Resolved: %s on %s.\n%s"
              .formatted(message.kind(), message.subject(), message.summary()));
    } else if (!posted.containsKey(message.incident())) {
      post(
          "Firing: %s on %s, since %s.\n%s\n%s"
                  .formatted(
                      message.kind(),
                      message.subject(),
                      message.raisedAt().truncatedTo(ChronoUnit.SECONDS),
                      message.summary(),
                      message.nextStep())
              + (message.link() == null ? "" : "\n" + message.link()));
      posted.put(message.incident(), now);
    }
  }

  @Override
  public List<DoctorFinding> diagnose() {
    return poster.checkConnection();
  }

  private void post(String text) {
    // Unescaped, <!channel> in a source's name would ping everyone.
    String escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    poster.post(
        JsonNodeFactory.instance
            .objectNode()
            .put("text", "[Staygone] " + escaped)
            .put("mrkdwn", false)
            .put("unfurl_links", false)
            .put("unfurl_media", false));
  }
}
