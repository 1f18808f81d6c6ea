package dev.staygone.app.pagers;

import dev.staygone.spi.Settings;
import java.util.Locale;

/** How urgent a pager's alerts are. The service can route by it. */
enum Severity {
  CRITICAL,
  ERROR,
  WARNING,
  INFO;

  /** The configured severity, in lower case. */
  static String of(Settings settings) {
    return settings.get(PagerOptions.SEVERITY).name().toLowerCase(Locale.ROOT);
  }
}
