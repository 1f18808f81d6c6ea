package dev.staygone.spi;

import java.util.Set;

/** A kind of source, found by {@code ServiceLoader} under the config's {@code type}. */
public interface SourceType {
  String name();

  /** The config keys that this type reads, beside those that every source has. */
  Set<String> keys();

  /** The default of {@code recreate}: whether a record that reappears returns without review. */
  boolean trustsRecreation();

  /** Whether a listing is so cheap that every {@code sync} reconciles. */
  boolean reconcilesOnEverySync();

  /**
   * Whether {@code probe_every} is on by default under these settings, because a record's trash
   * state or readers may change while its listed version stays.
   */
  default boolean probesInRotation(Settings settings) {
    return false;
  }

  /**
   * Whether that rotation is a precaution, since the listing or the feed may well show those
   * changes. It then holds the proof back only once it is late, and under {@code trust_feed} it is
   * a weekly backstop.
   */
  default boolean rotatesAsPrecaution() {
    return false;
  }

  /**
   * Checks the settings. Every command calls this, so it contacts nothing and loads little.
   *
   * @throws Problem for a wrong setting
   */
  Source open(Settings settings, ConnectorContext context);
}
