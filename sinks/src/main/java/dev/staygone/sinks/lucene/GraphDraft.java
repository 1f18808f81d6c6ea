package dev.staygone.sinks.lucene;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.lucene.util.IntsRef;
import org.apache.lucene.util.IntsRefBuilder;
import org.apache.lucene.util.hnsw.HnswGraphBuilder;
import org.apache.lucene.util.hnsw.OnHeapHnswGraph;
import org.apache.lucene.util.hnsw.RandomVectorScorer;
import org.apache.lucene.util.hnsw.RandomVectorScorerSupplier;

/**
 * A graph that is being built, on the heap. Rows with equal vectors share a node, since HNSW loses
 * its way among many copies of one, such as a footer's.
 */
final class GraphDraft {
  private static final int LINKS = 16;
  private static final int BEAM = 64;

  /** What a node takes on the heap beside its vector. */
  private static final int NODE_BYTES = 650;

  private final List<ByteVector> vectors = new ArrayList<>();
  private final Map<ByteVector, IntsRefBuilder> rows = new HashMap<>();
  private final HnswGraphBuilder builder;
  private final int from;
  private int to;

  GraphDraft(int from) throws IOException {
    this.from = from;
    this.to = from;
    this.builder = HnswGraphBuilder.create(new Scorers(), LINKS, BEAM, from);
  }

  static long nodesIn(long heapBytes, int dimensions) {
    return Math.max(1, heapBytes / (dimensions + NODE_BYTES));
  }

  int from() {
    return from;
  }

  /** The first row that it does not cover. */
  int to() {
    return to;
  }

  int size() {
    return vectors.size();
  }

  ByteVector vector(int node) {
    return vectors.get(node);
  }

  IntsRef rows(int node) {
    return Objects.requireNonNull(rows.get(vector(node))).get();
  }

  OnHeapHnswGraph links() {
    return builder.getGraph();
  }

  void coverUpTo(int row) {
    to = row;
  }

  void add(int row, ByteVector vector) throws IOException {
    if (!vector.isZero() && addUnlinked(row, vector)) {
      builder.addGraphNode(size() - 1);
    }
  }

  /** Returns whether that made a new node. */
  boolean addUnlinked(int row, ByteVector vector) {
    IntsRefBuilder ofNode = rows.computeIfAbsent(vector, first -> new IntsRefBuilder());
    ofNode.append(row);
    return ofNode.length() == 1 && vectors.add(vector);
  }

  private final class Scorers implements RandomVectorScorerSupplier {
    @Override
    public RandomVectorScorer scorer(int node) {
      ByteVector vector = vector(node);
      return new RandomVectorScorer() {
        @Override
        public float score(int other) {
          return vector.cosine(vector(other));
        }

        @Override
        public int maxOrd() {
          return size();
        }
      };
    }

    @Override
    public RandomVectorScorerSupplier copy() {
      return this;
    }
  }
}
