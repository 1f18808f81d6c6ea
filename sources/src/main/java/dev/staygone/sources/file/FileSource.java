package dev.staygone.sources.file;

import dev.staygone.sources.rows.FileStamp;
import dev.staygone.sources.rows.Row;
import dev.staygone.sources.rows.RowFormat;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Source;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

final class FileSource implements Source, Source.BulkRead {
  private static final Traits TRAITS = new Traits(50_000, false);

  private final ExportFile export;
  private final Identity identity;
  private final Path dataDir;

  /** Built by the latest complete scan. Guarded by this. */
  private @Nullable RowIndex index;

  FileSource(ExportFile export, Identity identity, Path dataDir) {
    this.identity = identity;
    this.export = export;
    this.dataDir = dataDir;
  }

  @Override
  public void list(@Nullable String resumeAt, Listing listing) {
    FileStamp stamp = export.stamp();
    listing.asOf(stamp.modified());
    try (ExportListing rows = new ExportListing(export, stamp, dataDir, listing)) {
      keep(scan(stamp, rows));
      rows.finish();
    }
  }

  @Override
  public void fetch(List<String> ids, Answers answers) {
    FileStamp stamp;
    long[] rows;
    try {
      stamp = export.stamp();
      rows = lastRows(stamp, ids);
    } catch (Problem e) {
      FetchAnswer unknown = new FetchAnswer.Unknown(e.reason());
      ids.forEach(id -> answers.accept(id, unknown));
      return;
    }
    answers.asOf(stamp.modified());
    List<Integer> inFileOrder =
        IntStream.range(0, rows.length)
            .boxed()
            .sorted(Comparator.comparingLong(i -> rows[i]))
            .toList();
    try (ExportLookup lookup = new ExportLookup(export, stamp)) {
      for (int i : inFileOrder) {
        String id = ids.get(i);
        answers.accept(
            id, rows[i] == RowIndex.ABSENT ? FetchAnswer.GONE : lookup.answer(id, rows[i]));
      }
    }
  }

  @Override
  public Optional<BulkRead> bulkRead() {
    return Optional.of(this);
  }

  @Override
  public void readAll(Answers answers) {
    FileStamp stamp = export.stamp();
    answers.asOf(stamp.modified());
    export.scan(
        stamp, (id, row, format) -> answers.accept(id, export.mapping().answer(row, format)));
  }

  @Override
  public Identity identity() {
    return identity;
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  public boolean isLocal() {
    return true;
  }

  @Override
  public void close() {
    keep(null);
  }

  private synchronized long[] lastRows(FileStamp stamp, List<String> ids) {
    RowIndex current = index;
    if (current == null || !current.describes(stamp)) {
      current = scan(stamp, (id, row, format) -> {});
      keep(current);
    }
    try {
      return current.lastRows(ids);
    } catch (Problem e) {
      keep(null);
      throw e;
    }
  }

  private RowIndex scan(FileStamp stamp, ExportFile.Visitor visitor) {
    RowIndex built = new RowIndex(stamp, dataDir);
    try {
      export.scan(
          stamp,
          new ExportFile.Visitor() {
            @Override
            public void visit(String id, Row row, RowFormat format) {
              built.add(id);
              visitor.visit(id, row, format);
            }

            @Override
            public void visitTotals(Row row, @Nullable String id) {
              if (id != null) {
                built.add(id);
              }
              visitor.visitTotals(row, id);
            }
          });
      return built;
    } catch (RuntimeException e) {
      built.close();
      throw e;
    }
  }

  private synchronized void keep(@Nullable RowIndex latest) {
    if (index != null) {
      index.close();
    }
    index = latest;
  }
}
