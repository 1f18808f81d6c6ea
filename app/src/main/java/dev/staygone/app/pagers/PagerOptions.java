package dev.staygone.app.pagers;

import dev.staygone.spi.Option;
import dev.staygone.spi.Settings;
import java.net.URI;
import java.time.Duration;
import java.util.List;

/** The options of each type of pager, and of the heartbeat. */
public final class PagerOptions {
  /** The values of {@code type}. */
  enum Type {
    WEBHOOK,
    PAGERDUTY,
    ALERTMANAGER,
    SLACK
  }

  static final Option<Type> TYPE =
      Option.choice("type", Type.class, "The kind of pager.").required("webhook");
  static final Option<Settings> HEADERS =
      Option.map("headers", "Further headers, such as `Authorization`.").secret();
  static final Option<Severity> SEVERITY =
      Option.choice("severity", Severity.class, "For the service's own routing.")
          .orElse("critical");

  static final Option<URI> WEBHOOK_URL =
      Option.httpUrl("url", "Where to POST.").required("https://example.com/hook");
  static final Option<String> WEBHOOK_SECRET =
      Option.text(
              "secret",
              "Signs each request: `whsec_` and 24 to 64 bytes in base64. Make one with `echo \"whsec_$(openssl rand -base64 32)\"`.")
          .secret();

  static final Option<String> ROUTING_KEY =
      Option.text("routing_key", "The 32-character key of an Events API v2 integration.")
          .required("\"${PAGERDUTY_KEY}\"")
          .secret();
  static final Option<URI> PAGERDUTY_URL =
      Option.httpUrl("url", "Change it for another service region, or a proxy.")
          .orElse("https://events.pagerduty.com/v2/enqueue");

  static final Option<URI> ALERTMANAGER_URL =
      Option.httpUrl(
              "url",
              "The server's address, with its route prefix if it has one. `/api/v2/alerts` is added.")
          .required("http://127.0.0.1:9093");
  static final Option<Settings> LABELS = Option.map("labels", "Further labels to route by.");

  static final Option<URI> SLACK_URL =
      Option.httpUrl("url", "An incoming webhook's URL.")
          .required("\"${SLACK_WEBHOOK_URL}\"")
          .secret();
  static final Option<Duration> REPEAT_EVERY =
      Option.duration("repeat_every", "The least time between two posts about one open incident.")
          .orElse("1h");

  static final Option<URI> HEARTBEAT_URL =
      Option.httpUrl("url", "Where to POST.").required("https://monitor.example.com/ping");

  /** The heartbeat's options that say where to send it. */
  public static final List<Option<?>> HEARTBEAT = List.of(HEARTBEAT_URL, HEADERS);

  private PagerOptions() {}

  /** The options of the type that this entry of {@code alerts} names. */
  public static List<Option<?>> of(Settings entry) {
    return switch (entry.get(TYPE)) {
      case WEBHOOK -> List.of(TYPE, WEBHOOK_URL, WEBHOOK_SECRET, HEADERS);
      case PAGERDUTY -> List.of(TYPE, ROUTING_KEY, SEVERITY, PAGERDUTY_URL);
      case ALERTMANAGER -> List.of(TYPE, ALERTMANAGER_URL, SEVERITY, LABELS, HEADERS);
      case SLACK -> List.of(TYPE, SLACK_URL, REPEAT_EVERY);
    };
  }
}
