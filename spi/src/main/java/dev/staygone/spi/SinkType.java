package dev.staygone.spi;

/** A kind of {@link Sink}. */
public non-sealed interface SinkType extends ConnectorType {
  /**
   * Reads the settings. Every command calls this, so it must contact nothing and load little.
   *
   * @param sinkName the sink's name in the config, which is safe as a file name
   * @param settings already checked against {@link #options}
   * @throws Problem for a wrong setting
   */
  Sink open(String sinkName, Settings settings, ConnectorContext context);
}
