package dev.staygone.app.pagers;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Settings;

/** Tells an outside monitor that every window is met. */
public final class HeartbeatPing {
  private HeartbeatPing() {}

  public static Runnable open(Settings settings) {
    JsonPoster poster = JsonPoster.to(settings.get(PagerOptions.HEARTBEAT_URL), settings);
    return () -> {
      try {
        poster.post(JsonNodeFactory.instance.objectNode().put("status", "met"));
      } catch (Problem outage) {
        throw Problem.failed(
            "The heartbeat was not accepted. " + outage.reason(),
            "Check its settings under 'heartbeat', and that the monitor is up.");
      }
    };
  }
}
