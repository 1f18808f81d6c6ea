package dev.staygone.app.pagers;

import dev.staygone.alert.Pager;
import dev.staygone.spi.Settings;
import java.time.Clock;

/** Opens the pager that one entry of {@code alerts} describes. */
public final class Pagers {

  private Pagers() {}

  /** Checks the settings. Nothing is contacted until an alert is sent. */
  public static Pager open(Settings entry, Clock clock) {
    Settings settings = entry.checked(PagerOptions.of(entry));
    return switch (settings.get(PagerOptions.TYPE)) {
      case WEBHOOK -> WebhookPager.open(settings, clock);
      case PAGERDUTY -> new PagerDutyPager(settings);
      case ALERTMANAGER -> new AlertmanagerPager(settings, clock);
      case SLACK -> new SlackPager(settings, clock);
    };
  }
}
