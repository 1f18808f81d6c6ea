package dev.staygone.app.pagers;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.staygone.alert.Pager;
import dev.staygone.spi.DoctorFinding;
import dev.staygone.spi.Settings;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Keeps one alert for each incident in one Alertmanager. An alert's labels are its identity. */
final class AlertmanagerPager implements Pager {
  /**
   * Alertmanager resolves an alert with no end time within minutes, long before we repeat it. This
   * end time outlasts a long weekend, so the alert stays open if Staygone itself goes down.
   */
  private static final Duration LEASE = Duration.ofDays(7);

  /**
   * A resolution is backdated by this much. Alertmanager ignores an end time that is still in the
   * future by its own clock.
   */
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);

  private static final String PATH = "/api/v2/alerts";
  private static final Set<String> OWN_LABELS =
      Set.of("alertname", "incident", "kind", "subject", "severity");

  private final JsonPoster poster;
  private final Map<String, String> labels;
  private final String severity;
  private final Clock clock;

  AlertmanagerPager(Settings settings, Clock clock) {

    poster = JsonPoster.to(endpoint(settings), settings);
    labels = labels(settings.get(PagerOptions.LABELS));
    severity = Severity.of(settings);
    this.clock = clock;
  }

  @Override
  public void send(Message message) {
    ObjectNode alert = JsonNodeFactory.instance.objectNode();
    ObjectNode identity =
        alert
            .putObject("labels")
            .put("alertname", "Staygone")
            .put("incident", message.incident())
            .put("kind", message.kind())
            .put("subject", message.subject())
            .put("severity", severity);
    labels.forEach(identity::put);
    alert
        .putObject("annotations")
        .put("summary", message.summary())
        .put("description", message.nextStep());
    Optional.ofNullable(message.link()).ifPresent(link -> alert.put("generatorURL", link));
    if (message.resolved()) {
      alert.put("endsAt", time(clock.instant().minus(CLOCK_SKEW)));
    } else {
      alert
          .put("startsAt", time(message.raisedAt()))
          .put("endsAt", time(clock.instant().plus(LEASE)));
    }
    poster.post(JsonNodeFactory.instance.arrayNode().add(alert));
  }

  @Override
  public List<DoctorFinding> diagnose() {
    return poster.checkConnection();
  }

  private static String time(Instant time) {
    return time.truncatedTo(ChronoUnit.MILLIS).toString();
  }

  private static URI endpoint(Settings settings) {
    String example = "http://127.0.0.1:9093";
    URI url = settings.get(PagerOptions.ALERTMANAGER_URL);
    if (url.getRawQuery() != null || url.getRawFragment() != null) {
      throw settings.wrong("url", "must end with its path", "Write it as in url: " + example);
    }
    return URI.create(url.toString().replaceFirst("(" + PATH + ")?/*$", PATH));
  }

  private static Map<String, String> labels(Settings section) {
    Map<String, String> labels = new LinkedHashMap<>();
    for (String name : section.keys()) {
      if (!name.matches("[a-zA-Z_]\\w*")) {
        throw section.wrong(
            name, "is not a label name", "Use letters, digits and _, and no digit first.");
      }
      if (OWN_LABELS.contains(name)) {
        throw section.wrong(
            name,
            "is a label that Staygone sets",
            "Choose another name. To set the severity, put 'severity' beside 'url'.");
      }
      labels.put(name, section.required(name, "value"));
    }
    return labels;
  }
}
