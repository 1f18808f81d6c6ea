package dev.staygone.audit;

import static java.util.Objects.requireNonNullElse;

import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Hash;
import dev.staygone.workspace.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One record's rows, with equal ones side by side. They move to disk if they are many. */
final class RecordRows implements AutoCloseable {
  /** In characters. */
  static final int MEMORY = 2 << 20;

  private static final int ROW_OVERHEAD = 200;

  private final FetchRequest record;
  private final SourceLedger source;
  private final Workspace workspace;
  private final List<Map.Entry<Hash, ForeignStore.Row>> inMemory = new ArrayList<>();
  private @Nullable RowSpill onDisk;
  private long size;

  RecordRows(FetchRequest record, SourceLedger source, Workspace workspace) {
    this.record = record;
    this.source = source;
    this.workspace = workspace;
  }

  FetchRequest record() {
    return record;
  }

  long size() {
    return size;
  }

  /**
   * The ID's spelling is part of the digest: two spellings may be two tenants' copies, which a
   * filter tells apart.
   */
  void add(ForeignStore.Row row) {
    String id = requireNonNullElse(row.id(), "");
    String content =
        id.length()
            + ":"
            + id
            + row.metadata().length()
            + ":"
            + row.metadata()
            + (row.text() == null ? "" : ":" + row.text());
    size += content.length() + ROW_OVERHEAD;
    inMemory.add(Map.entry(source.keyOf(content), row));
    if (size > MEMORY) {
      RowSpill spill = onDisk == null ? new RowSpill(workspace) : onDisk;
      onDisk = spill;
      inMemory.forEach(one -> spill.add(one.getKey(), one.getValue()));
      inMemory.clear();
    }
  }

  /** Gives each row with its digest, in the order of the digests. */
  void forEach(BiConsumer<Hash, ForeignStore.Row> rows) {
    if (onDisk != null) {
      onDisk.forEach(rows);
    } else {
      inMemory.sort(Map.Entry.comparingByKey());
      inMemory.forEach(one -> rows.accept(one.getKey(), one.getValue()));
    }
  }

  @Override
  public void close() {
    if (onDisk != null) {
      onDisk.close();
    }
  }
}
