package dev.staygone.app.pagers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.staygone.alert.Pager;
import dev.staygone.spi.DoctorFinding;
import dev.staygone.spi.Settings;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Triggers and resolves alerts through PagerDuty's Events API v2. */
final class PagerDutyPager implements Pager {

  private static final int MAX_KEY = 255;
  private static final int MAX_SUMMARY = 1024;

  private final JsonPoster poster;
  private final String routingKey;
  private final String severity;

  PagerDutyPager(Settings settings) {

    routingKey = settings.get(PagerOptions.ROUTING_KEY).strip();
    if (!routingKey.matches("\\p{Graph}{32}")) {
      throw settings.wrong(
          "routing_key",
          "must be 32 characters long",
          "Use the integration key of an Events API v2 integration, not an API access key.");
    }
    severity = Severity.of(settings);
    poster = JsonPoster.to(settings.get(PagerOptions.PAGERDUTY_URL), settings);
  }

  @Override
  public void send(Message message) {
    ObjectNode event =
        JsonNodeFactory.instance
            .objectNode()
            .put("routing_key", routingKey)
            .put("event_action", message.resolved() ? "resolve" : "trigger")
            .put("dedup_key", dedupKey(message.incident()));
    if (!message.resolved()) {
      event
          .put("client", "Staygone")
          .putObject("payload")
          .put("summary", cut(message.summary(), MAX_SUMMARY))
          .put("source", message.subject())
          .put("severity", severity)
          .put("timestamp", message.raisedAt().truncatedTo(ChronoUnit.MILLIS).toString())
          .put("class", message.kind())
          .putObject("custom_details")
          .put("summary", message.summary())
          .put("next_step", message.nextStep());
      Optional.ofNullable(message.link())
          .ifPresent(
              link ->
                  event
                      .putArray("links")
                      .addObject()
                      .put("href", link)
                      .put("text", "Open in Staygone"));
    }
    poster.post(event);
  }

  @Override
  public List<DoctorFinding> diagnose() {
    return poster.checkConnection();
  }

  /** Hashes a long key, since truncating it could give two incidents the same key. */
  private static String dedupKey(String incident) {
    byte[] bytes = incident.getBytes(UTF_8);
    return bytes.length <= MAX_KEY ? incident : UUID.nameUUIDFromBytes(bytes).toString();
  }

  /** Truncates by bytes, which stays within the limit however the service counts characters. */
  private static String cut(String text, int maxBytes) {
    CharBuffer rest = CharBuffer.wrap(text);
    UTF_8.newEncoder().encode(rest, ByteBuffer.allocate(maxBytes), true);
    return text.substring(0, rest.position());
  }
}
