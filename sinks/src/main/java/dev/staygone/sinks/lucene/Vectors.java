package dev.staygone.sinks.lucene;

import dev.staygone.spi.Problem;
import dev.staygone.spi.VectorSpace;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.UUID;
import org.apache.lucene.document.BinaryDocValuesField;
import org.apache.lucene.index.BinaryDocValues;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.IndexableField;
import org.apache.lucene.index.LeafReader;

/**
 * One space's vectors, which rows keep as doc values. Lucene's own vector field would build a graph
 * in each merge and each erasure, for minutes and under the write lock. See {@link GraphFiles}.
 */
final class Vectors {
  private final String field;
  private final int dimensions;

  /** Each space has a field of its own, so two can share an index while the model is changed. */
  Vectors(VectorSpace space) {
    this.field = "vector " + space.name();
    this.dimensions = space.dimensions();
  }

  int dimensions() {
    return dimensions;
  }

  /** Names the space in a way that is safe in a file's name. */
  String id() {
    return UUID.nameUUIDFromBytes(field.getBytes(StandardCharsets.UTF_8)).toString();
  }

  IndexableField field(float[] vector) {
    return new BinaryDocValuesField(field, quantize(vector).encode());
  }

  boolean areIn(LeafReader segment) {
    return segment.getFieldInfos().fieldInfo(field) != null;
  }

  BinaryDocValues of(LeafReader segment) throws IOException {
    return DocValues.getBinary(segment, field);
  }

  ByteVector quantize(float[] vector) {
    if (vector.length != dimensions) {
      throw Problem.badInput(
          "A vector has %d dimensions, and the index takes %d."
              .formatted(vector.length, dimensions),
          "Check embeddings.dimensions against the model.");
    }
    return ByteVector.of(vector);
  }
}
