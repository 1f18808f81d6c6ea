package dev.staygone.spi;

/** A kind of {@link ForeignStore}: a sink with {@code managed: false}. */
public non-sealed interface ForeignStoreType extends ConnectorType {
  /**
   * Reads the settings. Every command calls this, so it must contact nothing and load little.
   *
   * @param settings already checked against {@link #options}
   * @throws Problem for a wrong setting
   */
  ForeignStore open(String sinkName, Settings settings, ConnectorContext context);
}
