package dev.staygone.app.pagers;

import dev.staygone.spi.Pager;
import dev.staygone.spi.Settings;
import java.time.Clock;

/** Opens the pager that one entry of {@code alerts} describes. */
public final class Pagers {
  private enum Type {
    WEBHOOK
  }

  private Pagers() {}

  /** Checks the settings, and contacts nothing until a page is sent. */
  public static Pager open(Settings settings, Clock clock) {
    Type type =
        settings.choice("type", Type.class).orElseThrow(() -> settings.missing("type", "webhook"));
    return switch (type) {
      case WEBHOOK -> WebhookPager.open(settings, clock);
    };
  }
}
