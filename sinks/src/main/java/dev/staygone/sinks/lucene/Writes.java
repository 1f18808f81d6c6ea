package dev.staygone.sinks.lucene;

import dev.staygone.sinks.lucene.Heads.Head;
import dev.staygone.spi.Sink;
import dev.staygone.spi.Sink.Change;
import dev.staygone.spi.Sink.Put;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.lucene.document.Document;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.IndexWriterConfig.OpenMode;
import org.apache.lucene.index.MergePolicy;
import org.apache.lucene.index.NoMergePolicy;
import org.apache.lucene.index.SerialMergeScheduler;
import org.apache.lucene.index.TieredMergePolicy;
import org.apache.lucene.store.Directory;
import org.jspecify.annotations.Nullable;

/** Writes a batch as one commit, so that a crash leaves all of it or none. */
final class Writes {
  private static final int BUFFER_MB = 16;

  /** Bounds how long one merge can keep the next deletion waiting. */
  private static final int MAX_SEGMENT_MB = 512;

  private Writes() {}

  static void create(Directory directory, Map<String, String> labels) throws IOException {
    try (IndexWriter writer = new IndexWriter(directory, config(OpenMode.CREATE))) {
      writer.setLiveCommitData(labels.entrySet());
      writer.commit();
    }
  }

  static void apply(Directory directory, List<Change> changes, @Nullable Vectors vectors)
      throws IOException {
    try (IndexWriter writer = new IndexWriter(directory, config(OpenMode.APPEND))) {
      // Fences are read under the write lock, so none can move between the check and the commit.
      try (DirectoryReader before = DirectoryReader.open(writer)) {
        Heads heads = new Heads(before);
        Tails tails = new Tails(before);
        for (Change change : changes.stream().sorted(Comparator.comparing(Change::key)).toList()) {
          Optional<Head> head = heads.find(change.key());
          if (head.isPresent() && change.fence() < head.get().fence()) {
            continue;
          }
          if (head.isPresent() || tails.count(change.key()) > 0) {
            writer.deleteDocuments(Rows.termsOf(change.key()));
          }
          add(writer, change, vectors);
        }
      }
      writer.commit();
      merge(writer);
    }
  }

  /**
   * Rewrites every segment that has a deleted row. Opening also removes a crashed writer's files.
   */
  static void expunge(Directory directory) throws IOException {
    try (IndexWriter writer =
        new IndexWriter(directory, config(OpenMode.APPEND).setMergePolicy(mergePolicy()))) {
      writer.forceMergeDeletes();
      writer.commit();
    }
  }

  /** By default {@code forceMergeDeletes} leaves a segment alone until a tenth of it is deleted. */
  static MergePolicy mergePolicy() {
    return new TieredMergePolicy()
        .setForceMergeDeletesPctAllowed(0)
        .setMaxMergedSegmentMB(MAX_SEGMENT_MB);
  }

  /** Row by row, since Lucene would keep a block of rows in memory however large it grew. */
  private static void add(IndexWriter writer, Change change, @Nullable Vectors vectors)
      throws IOException {
    if (change instanceof Put put) {
      Sink.Revision revision = put.revision();
      for (int position = 0; position < Math.max(1, revision.chunks().size()); position++) {
        Document row =
            position == 0 ? Rows.head(put, revision) : Rows.tail(put.key(), revision, position);
        if (vectors != null && position < revision.vectors().size()) {
          row.add(vectors.field(revision.vectors().get(position)));
        }
        writer.addDocument(row);
      }
    } else {
      writer.addDocument(Rows.tombstone(change));
    }
  }

  /**
   * Merges on this thread: one left in the background would be abandoned when the writer closes.
   */
  private static void merge(IndexWriter writer) throws IOException {
    try {
      writer.getConfig().setMergePolicy(mergePolicy());
      writer.maybeMerge();
      if (writer.hasUncommittedChanges()) {
        writer.commit();
      }
    } catch (IOException e) {
      // The batch is durable. No room for a merge must not hold up deletions; the next call merges.
      if (IndexFolder.showsDamage(e)) {
        throw e;
      }
    }
  }

  private static IndexWriterConfig config(OpenMode mode) {
    return new IndexWriterConfig(Words.INDEXED)
        .setOpenMode(mode)
        .setCommitOnClose(false)
        .setRAMBufferSizeMB(BUFFER_MB)
        .setMergePolicy(NoMergePolicy.INSTANCE)
        .setMergeScheduler(new SerialMergeScheduler())
        .setMaxFullFlushMergeWaitMillis(0);
  }
}
