package dev.staygone.ledger;

import dev.staygone.spi.internal.EnumNames;
import java.util.List;
import java.util.stream.Stream;

/** The jobs of a source that only one process runs at a time. */
public enum SourceLock {
  PASS,
  FEED,
  SUSPECTS,
  ROTATION,
  SETTINGS;

  /** The lock's name. */
  public String of(SourceLedger source) {
    return EnumNames.of(this) + "-" + source.id();
  }

  public static List<String> allOf(SourceLedger source) {
    return Stream.of(values()).map(lock -> lock.of(source)).toList();
  }
}
