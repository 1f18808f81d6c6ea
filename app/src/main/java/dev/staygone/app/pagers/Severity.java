package dev.staygone.app.pagers;

import dev.staygone.spi.Settings;
import java.util.Locale;

/** How urgent a pager's pages are, for the service's own routing. */
enum Severity {
  CRITICAL,
  ERROR,
  WARNING,
  INFO;

  /** The word that {@code severity} sets. */
  static String of(Settings settings) {
    return settings.get(PagerOptions.SEVERITY).name().toLowerCase(Locale.ROOT);
  }
}
