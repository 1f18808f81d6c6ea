package dev.staygone.sinks.lucene;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import org.apache.lucene.index.BinaryDocValues;
import org.apache.lucene.index.CorruptIndexException;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.FixedBitSet;
import org.apache.lucene.util.IOUtils;
import org.apache.lucene.util.LongHeap;
import org.jspecify.annotations.Nullable;

/**
 * The rows near a query, nearest first. Each graph is searched a little, and more widely once the
 * caller has taken most of what it gave. Rows are scanned where they have no graph, or where that
 * is cheaper, so a selective filter loses none.
 */
final class NearestRows implements Closeable {
  private static final int NARROWEST_BEAM = 20;

  /** A larger graph needs a wider beam for the same recall. */
  private static final int NODES_PER_BEAM = 1000;

  /** Finding one more node in a graph costs about as much as scanning this many rows. */
  private static final int ROWS_PER_NODE = 20;

  /** A segment's live rows that pass the filter, and about how many of them have a vector. */
  private record Allowed(LeafReaderContext segment, FixedBitSet rows, long count) {}

  /** A search yet to be made. No row that only it would find is likely to be nearer than best. */
  private record Step(Allowed allowed, Graph graph, int beam, float best) {}

  private final Vectors vectors;
  private final ByteVector query;
  private final float floor;
  private final List<Graph> graphs = new ArrayList<>();
  private final PriorityQueue<Step> steps =
      new PriorityQueue<>(Comparator.comparingDouble(Step::best).reversed());

  /** Each has a cosine's bits above a row's number, and is negated to put the nearest on top. */
  private final LongHeap found = new LongHeap(256);

  private final FixedBitSet seen;

  private NearestRows(Vectors vectors, float[] query, float floor, int rows) {
    this.vectors = vectors;
    this.query = vectors.quantize(query);
    this.floor = Math.max(floor, Float.MIN_NORMAL);
    this.seen = new FixedBitSet(rows);
  }

  static NearestRows open(
      DirectoryReader reader,
      Vectors vectors,
      GraphLimits limits,
      float[] query,
      float floor,
      Optional<Query> filter)
      throws IOException {
    NearestRows rows = new NearestRows(vectors, query, floor, reader.maxDoc());
    try {
      if (!rows.query.isZero()) {
        rows.plan(reader, filter, limits);
      }
      return rows;
    } catch (IOException | RuntimeException e) {
      IOUtils.closeWhileHandlingException(rows);
      throw e;
    }
  }

  /** Returns the next row with its cosine, or null when none is left above the floor. */
  @Nullable ScoreDoc next() throws IOException {
    while (!steps.isEmpty()
        && (found.size() == 0 || steps.element().best() > cosineOf(-found.top()))) {
      take(steps.remove());
    }
    if (found.size() == 0) {
      return null;
    }
    long nearest = -found.pop();
    return new ScoreDoc((int) nearest, cosineOf(nearest));
  }

  private void plan(DirectoryReader reader, Optional<Query> filter, GraphLimits limits)
      throws IOException {
    List<Allowed> segments = allowed(reader, filter);
    boolean few = segments.stream().mapToLong(Allowed::count).sum() <= limits.scannedRows();
    GraphFiles files = new GraphFiles(reader.directory());
    for (Allowed allowed : segments) {
      List<Graph> own = few ? List.of() : files.open(allowed.segment().reader(), vectors);
      graphs.addAll(own);
      for (Graph graph : own) {
        int beam = NARROWEST_BEAM + graph.size() / NODES_PER_BEAM;
        steps.add(new Step(allowed, graph, beam, Float.POSITIVE_INFINITY));
      }
      scan(allowed, Graph.endOf(own), allowed.rows().length());
    }
  }

  private List<Allowed> allowed(DirectoryReader reader, Optional<Query> filter) throws IOException {
    IndexSearcher searcher = new IndexSearcher(reader);
    searcher.setQueryCache(null);

    List<Allowed> segments = new ArrayList<>();
    for (LeafReaderContext segment : reader.leaves()) {
      if (!vectors.areIn(segment.reader())) {
        continue;
      }
      FixedBitSet rows =
          new FilterBits(searcher, segment).of(filter.orElseGet(MatchAllDocsQuery::new));

      Bits live = segment.reader().getLiveDocs();
      if (live != null) {
        rows.and(FixedBitSet.copyOf(live));
      }
      // Tombstones pass any filter, and would make a selective one look broad.
      long withoutVector =
          filter.isEmpty() ? 0 : rows.length() - vectors.of(segment.reader()).cost();
      segments.add(new Allowed(segment, rows, Math.max(0, rows.cardinality() - withoutVector)));
    }
    return segments;
  }

  private void take(Step step) throws IOException {
    if (!searchGraph(step)) {
      scan(step.allowed(), step.graph().from(), step.graph().to());
    }
  }

  /** Returns false if the graph is slower than a scan, is damaged, or has run out of nodes. */
  private boolean searchGraph(Step step) throws IOException {
    Allowed allowed = step.allowed();
    Graph graph = step.graph();
    double share = (double) allowed.count() / allowed.rows().length();
    int rows = (int) (share * (graph.to() - graph.from()));
    // A search also passes through the nodes that are not allowed.
    if ((double) step.beam() * ROWS_PER_NODE >= rows * share) {
      return false;
    }
    try {
      ScoreDoc[] nodes = graph.nearest(query, step.beam(), allowed.rows(), rows);
      if (nodes.length < step.beam()) {
        return false;
      }
      for (ScoreDoc node : nodes) {
        for (int row : graph.rows(node.doc)) {
          if (allowed.rows().get(row)) {
            keep(allowed.segment().docBase + row, node.score);
          }
        }
      }
      float trusted = nodes[nodes.length * 3 / 4].score;
      if (trusted >= floor) {
        steps.add(new Step(allowed, graph, step.beam() * 3, trusted));
      }
      return true;
    } catch (CorruptIndexException | EOFException damage) {
      return false;
    }
  }

  private void scan(Allowed allowed, int from, int to) throws IOException {
    if (from == to) {
      return;
    }
    BinaryDocValues values = vectors.of(allowed.segment().reader());
    ByteVector vector = new ByteVector(vectors.dimensions());
    for (int row = from; row < to; row++) {
      if (allowed.rows().get(row) && values.advanceExact(row)) {
        keep(allowed.segment().docBase + row, query.cosine(vector.decode(values.binaryValue())));
      }
    }
  }

  private void keep(int row, float cosine) {
    if (cosine >= floor && !seen.getAndSet(row)) {
      // The bits of positive numbers sort as the numbers do.
      found.push(-(((long) Float.floatToIntBits(cosine) << Integer.SIZE) | row));
    }
  }

  private static float cosineOf(long found) {
    return Float.intBitsToFloat((int) (found >>> Integer.SIZE));
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(graphs);
  }
}
