package dev.staygone.spill;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.staygone.spi.Hash;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The parts of a spilled entry: each a four-byte length and its bytes, or -1 for null. */
public final class Payloads {
  private Payloads() {}

  public static int size(byte @Nullable [] part) {
    return Integer.BYTES + (part == null ? 0 : part.length);
  }

  public static void put(ByteBuffer out, byte @Nullable [] part) {
    out.putInt(part == null ? -1 : part.length);
    if (part != null) {
      out.put(part);
    }
  }

  /** Adds an entry that is nothing but parts. */
  public static void add(Spill spill, Hash key, byte[] @Nullable ... parts) {
    int size = 0;
    for (byte[] part : parts) {
      size += size(part);
    }
    ByteBuffer out = spill.add(key, size);
    for (byte[] part : parts) {
      put(out, part);
    }
  }

  public static byte @Nullable [] of(@Nullable String text) {
    return text == null ? null : text.getBytes(UTF_8);
  }

  public static byte @Nullable [] of(@Nullable Long number) {
    return number == null ? null : ByteBuffer.allocate(Long.BYTES).putLong(number).array();
  }

  public static byte @Nullable [] bytesOrNull(ByteBuffer in) {
    int length = in.getInt();
    if (length < 0) {
      return null;
    }
    byte[] part = new byte[length];
    in.get(part);
    return part;
  }

  public static byte[] bytes(ByteBuffer in) {
    return requireNonNull(bytesOrNull(in));
  }

  public static @Nullable String textOrNull(ByteBuffer in) {
    byte[] part = bytesOrNull(in);
    return part == null ? null : new String(part, UTF_8);
  }

  public static String text(ByteBuffer in) {
    return requireNonNull(textOrNull(in));
  }

  public static @Nullable Long numberOrNull(ByteBuffer in) {
    return in.getInt() < 0 ? null : in.getLong();
  }
}
