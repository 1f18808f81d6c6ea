package dev.staygone.sources.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.UUID;

/** A short, stable name for some facts, which changes when any of them does. */
final class Fingerprint {
  private Fingerprint() {}

  static String of(String... facts) {
    UUID hash = UUID.nameUUIDFromBytes(String.join("\0", facts).getBytes(UTF_8));
    return HexFormat.of().toHexDigits(hash.getMostSignificantBits()).substring(0, 12);
  }
}
