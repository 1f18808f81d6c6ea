package dev.staygone.sources.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.UUID;

/**
 * A short hash of some values. Slot names and stored positions depend on it, so it must not change.
 */
final class ShortHash {
  private ShortHash() {}

  static String of(String... facts) {
    UUID hash = UUID.nameUUIDFromBytes(String.join("\0", facts).getBytes(UTF_8));
    return HexFormat.of().toHexDigits(hash.getMostSignificantBits()).substring(0, 12);
  }
}
