package dev.staygone.sinks.lucene;

import dev.staygone.spi.Problem;
import dev.staygone.spi.VectorSpace;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.lucene.document.BinaryDocValuesField;
import org.apache.lucene.index.BinaryDocValues;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.IndexableField;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.util.ArrayUtil;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.VectorUtil;

/**
 * One space's vectors, each a byte for every dimension followed by its length. A search compares
 * them all. There is no graph, since each merge would rebuild it, for minutes.
 */
final class Vectors {
  private final String field;
  private final int dimensions;

  /** Each space has a field of its own, so two can share an index while the model is changed. */
  Vectors(VectorSpace space) {
    this.field = "vector " + space.name();
    this.dimensions = space.dimensions();
  }

  IndexableField field(float[] vector) {
    byte[] levels = quantize(vector);
    return new BinaryDocValuesField(
        field,
        new BytesRef(
            ByteBuffer.allocate(dimensions + Float.BYTES)
                .put(levels)
                .putFloat(length(levels))
                .array()));
  }

  /**
   * Returns each row that is near enough, with its cosine's bits above its number, farthest first.
   */
  long[] near(IndexReader reader, float[] query, float floor) throws IOException {
    byte[] wanted = quantize(query);
    float wantedLength = length(wanted);
    byte[] levels = new byte[dimensions];
    long[] found = new long[0];
    int count = 0;
    for (LeafReaderContext segment : reader.leaves()) {
      Bits live = segment.reader().getLiveDocs();
      BinaryDocValues values = DocValues.getBinary(segment.reader(), field);
      for (int row = values.nextDoc();
          row != BinaryDocValues.NO_MORE_DOCS;
          row = values.nextDoc()) {
        if (live == null || live.get(row)) {
          BytesRef value = values.binaryValue();
          float length =
              ByteBuffer.wrap(value.bytes, value.offset, value.length).get(levels).getFloat();
          float cosine = VectorUtil.dotProduct(wanted, levels) / (wantedLength * length);
          // The bits of positive numbers sort as the numbers do.
          if (cosine > 0 && cosine >= floor) {
            found = ArrayUtil.grow(found, count + 1);
            found[count++] =
                ((long) Float.floatToIntBits(cosine) << Integer.SIZE) | (segment.docBase + row);
          }
        }
      }
    }
    Arrays.sort(found, 0, count);
    return Arrays.copyOf(found, count);
  }

  static int rowOf(long found) {
    return (int) found;
  }

  static float cosineOf(long found) {
    return Float.intBitsToFloat((int) (found >>> Integer.SIZE));
  }

  private byte[] quantize(float[] vector) {
    if (vector.length != dimensions) {
      throw Problem.badInput(
          "A vector has %d dimensions, and the index takes %d."
              .formatted(vector.length, dimensions),
          "Check embeddings.dimensions against the model.");
    }
    float largest = Float.MIN_NORMAL;
    for (float number : vector) {
      largest = Math.max(largest, Math.abs(number));
    }
    byte[] levels = new byte[dimensions];
    for (int i = 0; i < dimensions; i++) {
      levels[i] = (byte) Math.round(vector[i] / largest * Byte.MAX_VALUE);
    }
    return levels;
  }

  private static float length(byte[] levels) {
    return (float) Math.sqrt(VectorUtil.dotProduct(levels, levels));
  }
}
