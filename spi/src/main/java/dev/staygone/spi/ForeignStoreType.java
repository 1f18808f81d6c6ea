package dev.staygone.spi;

import java.util.Set;

/**
 * A kind of sink with {@code managed: false}, found by {@code ServiceLoader} under its {@code
 * type}.
 */
public interface ForeignStoreType {
  String name();

  /**
   * The config keys that this type reads, beside {@code type}, {@code managed} and {@code
   * id_prefix}.
   */
  Set<String> keys();

  /**
   * Checks the settings, and contacts nothing.
   *
   * @throws Problem for a wrong setting
   */
  ForeignStore open(String sinkName, Settings settings, ConnectorContext context);
}
