package dev.staygone.spi;

import java.util.List;

/**
 * What the three kinds of provider have in common. The engine finds them with {@link
 * java.util.ServiceLoader}, so each needs a public constructor without parameters, and a line in
 * {@code META-INF/services}. Every command creates all of them, so a constructor should do nothing.
 */
public sealed interface ConnectorType permits SourceType, SinkType, ForeignStoreType {
  /** The config's {@code type}, in lower case. If two providers share it, neither can be used. */
  String name();

  /**
   * Every key that this type reads. Any other key in its section is refused, but for those that the
   * engine itself reads, such as {@code type}.
   */
  List<Option<?>> options();
}
