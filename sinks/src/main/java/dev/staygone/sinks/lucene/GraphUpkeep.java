package dev.staygone.sinks.lucene;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.lucene.index.BinaryDocValues;
import org.apache.lucene.index.CorruptIndexException;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.Lock;
import org.apache.lucene.store.LockObtainFailedException;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** One turn at an index's graphs: removes those of old segments, and builds the one most needed. */
final class GraphUpkeep {
  private static final Duration CHECK_SEGMENT_EVERY = Duration.ofMillis(500);

  enum Outcome {
    /** Nothing was lacking, or someone else is at work. */
    IDLE,
    WORKED,
    /** An erasure asked for the lock. */
    YIELDED
  }

  private final IndexFolder folder;
  private final Vectors vectors;
  private final GraphLimits limits;

  GraphUpkeep(IndexFolder folder, Vectors vectors, GraphLimits limits) {
    this.folder = folder;
    this.vectors = vectors;
    this.limits = limits;
  }

  /** Asks before each row whether to go on, and saves what it has if not. */
  Outcome run(BooleanSupplier mayAddRow) throws IOException {
    if (!folder.isMarked()) {
      return Outcome.IDLE;
    }
    try (Directory directory = folder.open()) {
      if (!isDue(directory)) {
        return Outcome.IDLE;
      }
      // Read under the lock. An erasure takes it after its commit, so either it sees this graph or
      // this reader sees that commit.
      try (Lock lock = directory.obtainLock(GraphFiles.LOCK);
          DirectoryReader reader = DirectoryReader.open(directory)) {
        GraphFiles files = new GraphFiles(directory);
        files.removeOrphans();
        LeafReader segment = neediest(reader, files);
        return segment == null ? Outcome.IDLE : build(segment, files, lock, mayAddRow);
      } catch (LockObtainFailedException e) {
        return Outcome.IDLE;
      }
    }
  }

  private boolean isDue(Directory directory) throws IOException {
    if (!DirectoryReader.indexExists(directory)) {
      return false;
    }
    try (DirectoryReader reader = DirectoryReader.open(directory)) {
      GraphFiles files = new GraphFiles(directory);
      return neediest(reader, files) != null || !files.orphans().isEmpty();
    }
  }

  private @Nullable LeafReader neediest(DirectoryReader reader, GraphFiles files)
      throws IOException {
    if (reader.numDocs() <= limits.scannedRows()) {
      return null;
    }
    LeafReader neediest = null;
    int most = limits.fewestRows() - 1;
    for (LeafReaderContext leaf : reader.leaves()) {
      if (vectors.areIn(leaf.reader())) {
        List<Graph> graphs = files.open(leaf.reader(), vectors);
        IOUtils.close(graphs);
        int lacking = leaf.reader().maxDoc() - Graph.endOf(graphs);
        if (lacking > most) {
          neediest = leaf.reader();
          most = lacking;
        }
      }
    }
    return neediest;
  }

  private Outcome build(LeafReader segment, GraphFiles files, Lock lock, BooleanSupplier mayAddRow)
      throws IOException {
    long room = GraphDraft.nodesIn(limits.heapBytes(), vectors.dimensions());
    GraphDraft draft = draft(segment, files, room);
    BinaryDocValues values = vectors.of(segment);
    Bits live = segment.getLiveDocs();
    int first = draft.to();
    long checked = System.nanoTime();
    boolean asked = false;
    for (int row = first; row < segment.maxDoc() && draft.size() < room && !asked; row++) {
      if ((live == null || live.get(row)) && values.advanceExact(row)) {
        if (!mayAddRow.getAsBoolean()) {
          break;
        }
        draft.add(row, new ByteVector(vectors.dimensions()).decode(values.binaryValue()));
      }
      draft.coverUpTo(row + 1);
      if (System.nanoTime() - checked > CHECK_SEGMENT_EVERY.toNanos()) {
        if (!files.isCommitted(segment)) {
          break;
        }
        asked = folder.locks().takeRequest(GraphFiles.LOCK);
        checked = System.nanoTime();
      }
    }
    if (draft.to() > first && files.isCommitted(segment)) {
      lock.ensureValid();
      files.save(segment, vectors, draft);
    }
    return asked || folder.locks().takeRequest(GraphFiles.LOCK) ? Outcome.YIELDED : Outcome.WORKED;
  }

  /** Goes on with the segment's last graph while that has room. */
  private GraphDraft draft(LeafReader segment, GraphFiles files, long room) throws IOException {
    List<Graph> graphs = files.open(segment, vectors);
    if (graphs.isEmpty()) {
      return new GraphDraft(0);
    }
    Graph last = graphs.get(graphs.size() - 1);
    try {
      return last.size() < room ? last.resume() : new GraphDraft(last.to());
    } catch (CorruptIndexException damage) {
      return new GraphDraft(last.from());
    } finally {
      IOUtils.close(graphs);
    }
  }
}
