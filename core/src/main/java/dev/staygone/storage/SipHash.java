package dev.staygone.storage;

import dev.staygone.spi.Hash;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * SipHash-2-4 with 128 bits of output. Every listed ID is hashed in every pass, where HMAC would
 * cost more than the rest of the diff, and the JDK has no keyed hash for short input.
 */
public final class SipHash {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final long k0;
  private final long k1;

  public SipHash(byte[] key) {
    k0 = (long) WORD.get(key, 0);
    k1 = (long) WORD.get(key, 8);
  }

  public Hash hash(byte[] input) {
    long v0 = k0 ^ 0x736f6d6570736575L;
    long v1 = k1 ^ 0x646f72616e646f6dL ^ 0xee;
    long v2 = k0 ^ 0x6c7967656e657261L;
    long v3 = k1 ^ 0x7465646279746573L;
    int words = input.length / 8 + 1;
    long first = 0;
    // One step for each word, then one for each half of the output.
    for (int step = 0; step < words + 2; step++) {
      long word = 0;
      if (step < words) {
        word = step < words - 1 ? (long) WORD.get(input, step * 8) : lastWord(input);
        v3 ^= word;
      } else if (step == words) {
        v2 ^= 0xee;
      } else {
        first = v0 ^ v1 ^ v2 ^ v3;
        v1 ^= 0xdd;
      }
      for (int round = step < words ? 2 : 4; round > 0; round--) {
        v0 += v1;
        v2 += v3;
        v1 = Long.rotateLeft(v1, 13) ^ v0;
        v3 = Long.rotateLeft(v3, 16) ^ v2;
        v0 = Long.rotateLeft(v0, 32);
        v2 += v1;
        v0 += v3;
        v1 = Long.rotateLeft(v1, 17) ^ v2;
        v3 = Long.rotateLeft(v3, 21) ^ v0;
        v2 = Long.rotateLeft(v2, 32);
      }
      v0 ^= word;
    }
    return new Hash(Long.reverseBytes(first), Long.reverseBytes(v0 ^ v1 ^ v2 ^ v3));
  }

  private static long lastWord(byte[] input) {
    long word = (long) input.length << 56;
    for (int at = input.length & ~7, shift = 0; at < input.length; at++, shift += 8) {
      word |= (input[at] & 0xffL) << shift;
    }
    return word;
  }
}
