package dev.staygone.audit;

import dev.staygone.ledger.ErasedKeys;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.SourceVersion;
import dev.staygone.spi.Hash;
import dev.staygone.spill.Cursor;
import dev.staygone.spill.Payloads;
import dev.staygone.spill.Spill;
import dev.staygone.storage.Pagination;
import dev.staygone.sync.FetchRequestSpill;
import dev.staygone.work.Progress;
import dev.staygone.workspace.Workspace;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The distinct IDs in a foreign store, sorted by key on disk, with the erased ones set apart. */
final class StoredIds implements AutoCloseable {
  private final Spill others;
  private final FetchRequestSpill erased;
  private long skippedRows;
  private @Nullable String example;

  StoredIds(Workspace workspace) {
    this.others = workspace.spill();
    this.erased = new FetchRequestSpill(workspace);
  }

  void read(ForeignSink sink, String name, SourceLedger source, Workspace workspace) {
    ErasedKeys erasedKeys = new ErasedKeys(source);
    try (Progress.Task task = workspace.progress().start(name + ": reading", -1);
        Spill erasedRows = workspace.spill()) {
      sink.store()
          .scan(
              stored -> {
                example = example == null ? stored : example;
                String id = sink.idOf(stored).orElse(null);
                if (id == null) {
                  skippedRows++;
                } else {
                  Hash key = source.keyOf(id);
                  Payloads.add(
                      erasedKeys.contains(key) ? erasedRows : others, key, Payloads.of(id));
                }
                task.advance(1);
              });
      distinct(erasedRows).forEach(page -> page.forEach(erased::add));
    }
  }

  FetchRequestSpill erased() {
    return erased;
  }

  boolean hasOthers() {
    return others.count() > 0;
  }

  /** The IDs that were not erased, in key order. */
  Iterable<List<FetchRequest>> others() {
    return distinct(others);
  }

  /** Rows that have no ID, or whose ID lacks the sink's prefix. */
  long skippedRows() {
    return skippedRows;
  }

  /** One ID as the store has it. */
  @Nullable String example() {
    return example;
  }

  private static Iterable<List<FetchRequest>> distinct(Spill rows) {
    Cursor cursor = rows.read();
    return Pagination.pages(Hash.ZERO, after -> nextPage(cursor), FetchRequest::key);
  }

  private static List<FetchRequest> nextPage(Cursor cursor) {
    List<FetchRequest> page = new ArrayList<>();
    while (page.size() < Pagination.SIZE && cursor.nextDistinct()) {
      page.add(new FetchRequest(cursor.key(), Payloads.text(cursor.payload()), SourceVersion.NONE));
    }
    return page;
  }

  @Override
  public void close() {
    try (others) {
      erased.close();
    }
  }
}
