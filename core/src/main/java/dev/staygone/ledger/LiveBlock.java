package dev.staygone.ledger;

import dev.staygone.spi.Hash;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A run of live records in key order, packed by the database into one value, which is many times
 * faster to read than rows through JDBC. Each is a key, a bucket in digits, a space, a version and
 * a zero byte.
 */
public final class LiveBlock {
  private final byte[] bytes;
  private final ByteBuffer words;
  private int at;
  private Hash key = Hash.ZERO;
  private int bucket;
  private int versionAt;

  LiveBlock(byte[] bytes) {
    this.bytes = bytes;
    this.words = ByteBuffer.wrap(bytes);
  }

  /** Moves to the next record, and returns whether there is one. */
  public boolean next() {
    if (at == bytes.length) {
      return false;
    }
    key = new Hash(words.getLong(at), words.getLong(at + Long.BYTES));
    bucket = 0;
    for (at += Hash.BYTES; bytes[at] != ' '; at++) {
      bucket = bucket * 10 + bytes[at] - '0';
    }
    versionAt = ++at;
    while (bytes[at] != 0) {
      at++;
    }
    at++;
    return true;
  }

  public Hash key() {
    return key;
  }

  public int bucket() {
    return bucket;
  }

  public boolean hasVersion(byte[] other, int from, int length) {
    return Arrays.equals(bytes, versionAt, at - 1, other, from, from + length);
  }
}
