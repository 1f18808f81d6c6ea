package dev.staygone.spi;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A 128-bit keyed hash. As a record's key it names the record wherever its ID must not appear.
 * Hashes sort as their bytes do, which is also how the ledger stores them.
 */
public record Hash(long high, long low) implements Comparable<Hash> {
  public static final int BYTES = 16;
  public static final Hash ZERO = new Hash(0, 0);

  private static final Pattern HEX = Pattern.compile("[0-9a-f]{32}");

  public static Hash of(byte[] bytes) {
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    return new Hash(buffer.getLong(), buffer.getLong());
  }

  /** Reads what {@link #toString} writes. */
  public static Optional<Hash> parse(String text) {
    return HEX.matcher(text).matches()
        ? Optional.of(of(HexFormat.of().parseHex(text)))
        : Optional.empty();
  }

  public byte[] bytes() {
    return ByteBuffer.allocate(BYTES).putLong(high).putLong(low).array();
  }

  @Override
  public int compareTo(Hash other) {
    int order = Long.compareUnsigned(high, other.high);
    return order != 0 ? order : Long.compareUnsigned(low, other.low);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Hash hash && high == hash.high && low == hash.low;
  }

  /** The generated one is slow until it is compiled, and every job keeps maps of keys. */
  @Override
  public int hashCode() {
    return Long.hashCode(high ^ low);
  }

  @Override
  public String toString() {
    return HexFormat.of().formatHex(bytes());
  }
}
