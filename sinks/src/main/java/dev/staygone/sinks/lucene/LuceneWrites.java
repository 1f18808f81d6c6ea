package dev.staygone.sinks.lucene;

import dev.staygone.sinks.lucene.HeadRows.Head;
import dev.staygone.spi.Sink;
import dev.staygone.spi.Sink.Change;
import dev.staygone.spi.Sink.Put;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.lucene.document.Document;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.jspecify.annotations.Nullable;

/** Writes a batch of changes behind their fences. */
final class LuceneWrites {
  private LuceneWrites() {}

  static void apply(IndexWriter writer, List<Change> changes, @Nullable Vectors vectors)
      throws IOException {
    // Fences are read under the write lock, so none can move between the check and the commit.
    try (DirectoryReader before = DirectoryReader.open(writer)) {
      HeadRows heads = new HeadRows(before);
      TailRows tails = new TailRows(before);
      for (Change change : changes.stream().sorted(Comparator.comparing(Change::key)).toList()) {
        Optional<Head> head = heads.find(change.key());
        if (head.isPresent() && change.fence() < head.get().fence()) {
          continue;
        }
        if (head.isPresent() || tails.count(change.key()) > 0) {
          writer.deleteDocuments(LuceneRows.termsOf(change.key()));
        }
        add(writer, change, vectors);
      }
    }
  }

  /** Row by row, since Lucene would keep a block of rows in memory however large it grew. */
  private static void add(IndexWriter writer, Change change, @Nullable Vectors vectors)
      throws IOException {
    if (change instanceof Put put) {
      Sink.Revision revision = put.revision();
      SearchFields search = new SearchFields(revision);
      for (int position = 0; position < Math.max(1, revision.chunks().size()); position++) {
        Document row =
            position == 0
                ? LuceneRows.head(put, revision, search)
                : LuceneRows.tail(put.key(), revision, search, position);
        if (vectors != null && position < revision.vectors().size()) {
          row.add(vectors.field(revision.vectors().get(position)));
        }
        writer.addDocument(row);
      }
    } else {
      writer.addDocument(LuceneRows.tombstone(change));
    }
  }
}
