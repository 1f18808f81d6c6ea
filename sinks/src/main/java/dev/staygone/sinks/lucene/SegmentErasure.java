package dev.staygone.sinks.lucene;

import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Hash;
import java.io.IOException;
import java.util.Set;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.SegmentInfos;
import org.apache.lucene.index.Term;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.Lock;

/**
 * Erases records from the index. A deleted row keeps its bytes until its segment is rewritten, and
 * that segment's graphs are removed.
 */
record SegmentErasure(IndexFolder folder, Runnable afterRewrite) implements ErasableCopy {
  @Override
  public void erase(Set<Hash> keys) {
    try {
      folder.refuseOthersFiles();
      try (Directory directory = folder.open()) {
        Directory asking = folder.locks().asking(directory);
        IndexCommits.expunge(asking);
        folder.refuseLeftovers(SegmentInfos.readLatestCommit(directory).files(true));
        // Whoever is building a graph may have read an old segment.
        try (Lock lock = asking.obtainLock(GraphFiles.LOCK)) {
          lock.ensureValid();
          new GraphFiles(directory).removeOrphans();
        }
      }
      afterRewrite.run();
    } catch (IOException | RuntimeException e) {
      throw folder.explain(e);
    }
  }

  @Override
  public boolean scrub() {
    erase(Set.of());
    return true;
  }

  @Override
  public ReadBack verify(Set<Hash> keys) {
    try (Directory directory = folder.open();
        DirectoryReader reader = DirectoryReader.open(directory)) {
      for (LeafReaderContext segment : reader.leaves()) {
        for (Hash key : keys) {
          if (holds(segment.reader(), key)) {
            return ReadBack.pending("A segment of the index still has a row of a record.");
          }
        }
      }
      if (!new GraphFiles(directory).orphans().isEmpty()) {
        return ReadBack.pending("The index still has the graph of an older segment.");
      }
      return ReadBack.clean(
          Check.BYTES,
          "No segment has a row of the records, live or deleted, but their tombstones. The files of older segments are gone.",
          FREED_BLOCKS);
    } catch (IOException | RuntimeException e) {
      throw folder.explain(e);
    }
  }

  /** Postings include deleted rows, and only a tombstone has no stored key. */
  private static boolean holds(LeafReader segment, Hash key) throws IOException {
    for (Term term : LuceneRows.termsOf(key)) {
      PostingsEnum rows = segment.postings(term, PostingsEnum.NONE);
      while (rows != null && rows.nextDoc() != PostingsEnum.NO_MORE_DOCS) {
        if (DocValues.getBinary(segment, LuceneRows.KEY).advanceExact(rows.docID())) {
          return true;
        }
      }
    }
    return false;
  }
}
