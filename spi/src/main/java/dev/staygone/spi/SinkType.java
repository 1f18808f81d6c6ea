package dev.staygone.spi;

import java.util.Set;

/** A kind of sink, found by {@code ServiceLoader} under the config's {@code type}. */
public interface SinkType {
  String name();

  /** The config keys that this type reads, beside {@code type}. */
  Set<String> keys();

  /**
   * Checks the settings. Every command calls this, so it contacts nothing and loads little.
   *
   * @param sinkName the sink's name in the config, which is safe as a file name
   * @throws Problem for a wrong setting
   */
  Sink open(String sinkName, Settings settings, ConnectorContext context);
}
