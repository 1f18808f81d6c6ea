package dev.staygone.sinks.lucene;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.codecs.CodecUtil;
import org.apache.lucene.index.CorruptIndexException;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.TopKnnCollector;
import org.apache.lucene.store.ByteBuffersDataOutput;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexInput;
import org.apache.lucene.store.IndexOutput;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.IOUtils;
import org.apache.lucene.util.IntsRef;
import org.apache.lucene.util.hnsw.HnswGraph;
import org.apache.lucene.util.hnsw.HnswGraphSearcher;
import org.apache.lucene.util.hnsw.NeighborArray;
import org.apache.lucene.util.hnsw.OnHeapHnswGraph;
import org.apache.lucene.util.hnsw.RandomVectorScorer;
import org.jspecify.annotations.Nullable;

/**
 * A graph's file, which one thread searches straight from the disk.
 *
 * <p>After the header comes an entry of fixed size for each node: where its details are, its number
 * of rows, its first row, and a copy of its vector, since doc values can only be read forwards. The
 * details follow: the node's neighbours on each of its levels, and then its other rows.
 */
final class Graph extends HnswGraph implements Closeable {
  private static final String FORMAT = "StaygoneGraph";
  private static final int VERSION = 1;
  private static final int ENTRY_INTS = 4;

  private static final int REMEMBERED_VISITS = 4096;

  /** What a node's entry said. Reading it again would cost more than all else that a visit does. */
  private record Visit(int node, int details, int rows, int firstRow, float cosine) {}

  private final IndexInput in;
  private final int from;
  private final int to;
  private final int size;
  private final int levels;
  private final int entryNode;
  private final long entries;
  private final ByteVector vector;
  private ByteVector query;
  private final @Nullable Visit[] visits = new Visit[REMEMBERED_VISITS];
  private int[] neighbours = new int[0];
  private int nextNeighbour;

  private Graph(IndexInput in, int dimensions) throws IOException {
    this.in = in;
    CodecUtil.retrieveChecksum(in);
    in.seek(0);
    CodecUtil.checkHeader(in, FORMAT, VERSION, VERSION);
    from = in.readInt();
    to = in.readInt();
    size = in.readInt();
    levels = in.readInt();
    entryNode = in.readInt();
    entries = in.getFilePointer();
    vector = new ByteVector(dimensions);
    query = new ByteVector(dimensions);
    within(from, to);
  }

  static Graph open(Directory directory, String name, int dimensions) throws IOException {
    IndexInput in = directory.openInput(name, IOContext.DEFAULT);
    try {
      return new Graph(in, dimensions);
    } catch (IOException | RuntimeException e) {
      IOUtils.closeWhileHandlingException(in);
      throw e;
    }
  }

  static void write(GraphDraft draft, IndexOutput out) throws IOException {
    OnHeapHnswGraph links = draft.links();
    CodecUtil.writeHeader(out, FORMAT, VERSION);
    out.writeInt(draft.from());
    out.writeInt(draft.to());
    out.writeInt(draft.size());
    out.writeInt(links.numLevels());
    out.writeInt(links.entryNode());
    int[] topLevels = new int[draft.size()];
    for (int level = 1; level < links.numLevels(); level++) {
      for (NodesIterator nodes = links.getNodesOnLevel(level); nodes.hasNext(); ) {
        topLevels[nodes.nextInt()] = level;
      }
    }
    ByteBuffersDataOutput details = new ByteBuffersDataOutput();
    for (int node = 0; node < draft.size(); node++) {
      IntsRef rows = draft.rows(node);
      ByteVector vector = draft.vector(node);
      out.writeInt(Math.toIntExact(details.size()));
      out.writeInt(rows.length);
      out.writeInt(rows.ints[0]);
      out.writeInt(Float.floatToIntBits(vector.length));
      out.writeBytes(vector.levels, vector.levels.length);
      details.writeVInt(topLevels[node] + 1);
      for (int level = 0; level <= topLevels[node]; level++) {
        NeighborArray near = links.getNeighbors(level, node);
        details.writeByte((byte) near.size());
        for (int i = 0; i < near.size(); i++) {
          details.writeVInt(near.nodes()[i]);
        }
      }
      for (int i = 1; i < rows.length; i++) {
        details.writeVInt(rows.ints[i]);
      }
    }
    details.copyTo(out);
    CodecUtil.writeFooter(out);
  }

  /** The first row that a segment's graphs do not cover. */
  static int endOf(List<Graph> graphs) {
    return graphs.isEmpty() ? 0 : graphs.get(graphs.size() - 1).to;
  }

  int from() {
    return from;
  }

  int to() {
    return to;
  }

  /** Loads it, so that more rows can be added. */
  GraphDraft resume() throws IOException {
    CodecUtil.checksumEntireFile(in);
    GraphDraft draft = new GraphDraft(from);
    for (int node = 0; node < size; node++) {
      ByteVector own = new ByteVector(vector.levels.length);
      read(node, own);
      for (int row : rows(node)) {
        draft.addUnlinked(row, own);
      }
      int[][] links = readLinks(node);
      for (int level = links.length - 1; level >= 0; level--) {
        draft.links().addNode(level, node);
        for (int neighbour : links[level]) {
          // Lucene works out a missing score when it needs one.
          draft.links().getNeighbors(level, node).addOutOfOrder(neighbour, Float.NaN);
        }
      }
    }
    if (size > 0) {
      draft.links().trySetNewEntryNode(entryNode, levels - 1);
    }
    draft.coverUpTo(to);
    return draft;
  }

  /**
   * The nearest nodes that have an allowed row, with their cosines, nearest first. There are none
   * if finding them takes too many visits.
   */
  ScoreDoc[] nearest(ByteVector query, int count, Bits allowedRows, int mostVisits)
      throws IOException {
    if (!query.equals(this.query)) {
      this.query = query;
      Arrays.fill(visits, null);
    }
    TopKnnCollector nearest = new TopKnnCollector(count, mostVisits);
    RandomVectorScorer scorer =
        new RandomVectorScorer() {
          @Override
          public float score(int node) throws IOException {
            return visit(node).cosine();
          }

          @Override
          public int maxOrd() {
            return size;
          }
        };
    try {
      HnswGraphSearcher.search(scorer, nearest, this, nodesWith(allowedRows));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    return nearest.earlyTerminated() ? new ScoreDoc[0] : nearest.topDocs().scoreDocs;
  }

  private Bits nodesWith(Bits allowedRows) {
    return new Bits() {
      @Override
      public boolean get(int node) {
        try {
          for (int row : rows(node)) {
            if (allowedRows.get(row)) {
              return true;
            }
          }
          return false;
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }

      @Override
      public int length() {
        return size;
      }
    };
  }

  int[] rows(int node) throws IOException {
    Visit visit = visit(node);
    int[] rows = new int[visit.rows()];
    rows[0] = visit.firstRow();
    if (rows.length > 1) {
      readLinks(node);
      for (int i = 1; i < rows.length; i++) {
        rows[i] = within(in.readVInt(), to);
      }
    }
    return rows;
  }

  private Visit visit(int node) throws IOException {
    Visit last = visits[node % visits.length];
    return last != null && last.node() == node ? last : read(node, vector);
  }

  private Visit read(int node, ByteVector into) throws IOException {
    in.seek(entry(node));
    int details = within(in.readInt(), Integer.MAX_VALUE);
    int rows = within(in.readInt() - 1, to - from) + 1;
    int firstRow = within(in.readInt(), to);
    into.length = Float.intBitsToFloat(in.readInt());
    in.readBytes(into.levels, 0, into.levels.length);
    Visit visit = new Visit(node, details, rows, firstRow, query.cosine(into));
    visits[node % visits.length] = visit;
    return visit;
  }

  /** Leaves the input at the node's other rows. */
  private int[][] readLinks(int node) throws IOException {
    in.seek(entry(size) + visit(node).details());
    int[][] links = new int[within(in.readVInt(), levels + 1)][];
    for (int level = 0; level < links.length; level++) {
      links[level] = new int[Byte.toUnsignedInt(in.readByte())];
      for (int i = 0; i < links[level].length; i++) {
        links[level][i] = within(in.readVInt(), size);
      }
    }
    return links;
  }

  private long entry(int node) {
    return entries + (long) node * (ENTRY_INTS * Integer.BYTES + vector.levels.length);
  }

  private int within(int number, int bound) throws CorruptIndexException {
    if (number < 0 || number >= bound) {
      throw new CorruptIndexException("a number is out of range", in);
    }
    return number;
  }

  @Override
  public void seek(int level, int node) throws IOException {
    int[][] links = readLinks(node);
    neighbours = links[within(level, links.length)];
    nextNeighbour = 0;
  }

  @Override
  public int nextNeighbor() {
    return nextNeighbour < neighbours.length
        ? neighbours[nextNeighbour++]
        : DocIdSetIterator.NO_MORE_DOCS;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public int numLevels() {
    return levels;
  }

  @Override
  public int entryNode() {
    return entryNode;
  }

  @Override
  public NodesIterator getNodesOnLevel(int level) {
    throw new UnsupportedOperationException("A search never lists a level.");
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
