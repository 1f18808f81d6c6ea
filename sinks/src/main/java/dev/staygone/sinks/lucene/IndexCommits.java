package dev.staygone.sinks.lucene;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.IndexWriterConfig.OpenMode;
import org.apache.lucene.index.MergePolicy;
import org.apache.lucene.index.MergeScheduler;
import org.apache.lucene.index.MergeTrigger;
import org.apache.lucene.index.SerialMergeScheduler;
import org.apache.lucene.index.TieredMergePolicy;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.SleepingLockWrapper;
import org.apache.lucene.util.IOConsumer;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Commits to an index and merges its segments. A long merge runs beside the commits that follow, so
 * that no deletion waits for it. At any other time the index is closed between two commits.
 */
final class IndexCommits {
  private static final int BUFFER_MB = 16;
  private static final long LARGEST_SHORT_MERGE = 2 << 20;

  /** Bounds how long one merge can keep another process, or an erasure, waiting. */
  private static final int MAX_SEGMENT_MB = 512;

  private static final Duration LONGEST_WAIT = Duration.ofMinutes(3);
  private static final Duration TRY_LOCK_EVERY = Duration.ofMillis(20);

  private final IndexFolder folder;
  private final Analyzer analyzer;
  private @Nullable Open open;
  private @Nullable Exception damage;

  IndexCommits(IndexFolder folder, Analyzer analyzer) {
    this.analyzer = analyzer;
    this.folder = folder;
  }

  /**
   * A merge scheduler that starts nothing, so that the caller can take the due merges and run them.
   */
  private final class Open extends MergeScheduler {
    final IndexWriter writer;
    @Nullable MergeSource due;
    int longMerges;

    Open(Directory directory) throws IOException {
      writer = writer(directory, OpenMode.APPEND, this, analyzer);
    }

    @Override
    public void merge(MergeSource source, MergeTrigger trigger) {
      due = source;
    }

    @Override
    public void close() {}
  }

  static void create(Directory directory, Map<String, String> labels) throws IOException {
    try (IndexWriter writer =
        writer(directory, OpenMode.CREATE, new SerialMergeScheduler(), null)) {
      writer.setLiveCommitData(labels.entrySet());
      writer.commit();
    }
  }

  /**
   * Rewrites every segment that has a deleted row. Opening also removes a crashed writer's files.
   */
  static void expunge(Directory directory) throws IOException {
    try (IndexWriter writer =
        writer(directory, OpenMode.APPEND, new SerialMergeScheduler(), null)) {
      writer.forceMergeDeletes();
      writer.commit();
    }
  }

  /** Makes a batch one commit, so that a crash leaves all of it or none. */
  synchronized void commit(IOConsumer<IndexWriter> batch) throws IOException {
    Open index = open != null && open.writer.isOpen() ? open : new Open(folder.open());
    open = index;
    boolean committed = false;
    try {
      batch.accept(index.writer);
      index.writer.commit();
      committed = true;
    } finally {
      if (!committed) {
        close(index);
      }
    }
    mergeWhatIsDue(index);
    Exception found = damage;
    damage = null;
    if (found != null) {
      throw new IOException(found);
    }
  }

  private void mergeWhatIsDue(Open index) {
    try {
      index.writer.maybeMerge();
      MergeScheduler.MergeSource due = index.due;
      for (MergePolicy.OneMerge next; due != null && (next = due.getNextMerge()) != null; ) {
        MergePolicy.OneMerge merge = next;
        if (merge.totalBytesSize() <= LARGEST_SHORT_MERGE) {
          due.merge(merge);
        } else {
          index.longMerges++;
          Thread thread = new Thread(() -> mergeAside(index, due, merge), "merge of an index");
          thread.setDaemon(true);
          thread.start();
        }
      }
      if (index.writer.hasUncommittedChanges()) {
        index.writer.commit();
      }
    } catch (IOException | RuntimeException e) {
      giveUp(index, e);
    } finally {
      if (index.longMerges == 0) {
        close(index);
      }
    }
  }

  private void mergeAside(Open index, MergeScheduler.MergeSource due, MergePolicy.OneMerge merge) {
    try {
      due.merge(merge);
    } catch (IOException | RuntimeException e) {
      giveUp(index, e);
    } finally {
      synchronized (this) {
        index.longMerges--;
        if (index.writer.isOpen()) {
          mergeWhatIsDue(index);
        } else {
          close(index);
        }
      }
    }
  }

  /**
   * Abandons a failed merge. Committed batches are safe, and a full disk must not delay deletions,
   * so a later commit merges again.
   */
  private synchronized void giveUp(Open index, Exception failure) {
    // A writer that another merge's failure has closed is in an illegal state.
    boolean expected = failure instanceof IOException || failure instanceof IllegalStateException;
    if (!expected || IndexFolder.showsDamage(failure)) {
      damage = failure;
    }
    close(index);
  }

  /** Drops what is not committed. */
  private void close(Open index) {
    IOUtils.closeWhileHandlingException(index.writer, index.writer.getDirectory());
    if (open == index) {
      open = null;
      notifyAll();
    }
  }

  /** Lets the merges end, or a program that never runs for long would never complete one. */
  synchronized void finish() {
    try {
      while (open != null) {
        wait();
      }
    } catch (InterruptedException e) {
      if (open != null) {
        close(open);
      }
      Thread.currentThread().interrupt();
    }
  }

  /** By default {@code forceMergeDeletes} leaves a segment alone until a tenth of it is deleted. */
  static MergePolicy mergePolicy() {
    return new TieredMergePolicy()
        .setForceMergeDeletesPctAllowed(0)
        .setMaxMergedSegmentMB(MAX_SEGMENT_MB);
  }

  /** Waits for a merge that another sink object or process still has under way. */
  private static IndexWriter writer(
      Directory directory, OpenMode mode, MergeScheduler merges, @Nullable Analyzer analyzer)
      throws IOException {
    return new IndexWriter(
        new SleepingLockWrapper(directory, LONGEST_WAIT.toMillis(), TRY_LOCK_EVERY.toMillis()),
        new IndexWriterConfig(analyzer)
            .setOpenMode(mode)
            .setCommitOnClose(false)
            .setRAMBufferSizeMB(BUFFER_MB)
            .setMergePolicy(mergePolicy())
            .setMergeScheduler(merges)
            .setMaxFullFlushMergeWaitMillis(0));
  }
}
