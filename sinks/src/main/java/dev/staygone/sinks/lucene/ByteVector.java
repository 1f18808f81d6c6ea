package dev.staygone.sinks.lucene;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.VectorUtil;
import org.jspecify.annotations.Nullable;

/** A vector at one byte for each dimension, with its length. */
final class ByteVector {
  final byte[] levels;
  float length;

  ByteVector(int dimensions) {
    levels = new byte[dimensions];
  }

  static ByteVector of(float[] vector) {
    float largest = Float.MIN_NORMAL;
    for (float number : vector) {
      largest = Math.max(largest, Math.abs(number));
    }
    ByteVector rounded = new ByteVector(vector.length);
    for (int i = 0; i < vector.length; i++) {
      rounded.levels[i] = (byte) Math.round(vector[i] / largest * Byte.MAX_VALUE);
    }
    rounded.length = (float) Math.sqrt(VectorUtil.dotProduct(rounded.levels, rounded.levels));
    return rounded;
  }

  /** The form that a row keeps. */
  BytesRef encode() {
    return new BytesRef(
        ByteBuffer.allocate(levels.length + Float.BYTES).put(levels).putFloat(length).array());
  }

  /** Overwrites this vector, so that a scan allocates nothing for a row. */
  ByteVector decode(BytesRef stored) {
    length = ByteBuffer.wrap(stored.bytes, stored.offset, stored.length).get(levels).getFloat();
    return this;
  }

  boolean isZero() {
    return length == 0;
  }

  /** Is 0 if either is zero. */
  float cosine(ByteVector other) {
    float lengths = length * other.length;
    return lengths == 0 ? 0 : VectorUtil.dotProduct(levels, other.levels) / lengths;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ByteVector vector && Arrays.equals(levels, vector.levels);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(levels);
  }
}
