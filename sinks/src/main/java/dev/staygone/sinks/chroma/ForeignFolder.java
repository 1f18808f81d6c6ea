package dev.staygone.sinks.chroma;

import dev.staygone.sinks.local.StorePath;
import dev.staygone.sinks.metadata.RowSelector;
import dev.staygone.spi.Advice;
import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Sink;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Someone else's collection, read from its folder. Only Chroma itself may change those files. */
record ForeignFolder(ChromaFolder folder, CollectionName name, RowSelector selector, Path dataDir)
    implements ForeignStore {
  @Override
  public void scan(Consumer<@Nullable String> ids) {
    admitted(row -> ids.accept(selector.idIn(row::field)));
  }

  @Override
  public void remove(List<String> ids) {
    checkWritable();
  }

  @Override
  public void checkWritable() {
    String path = folder.folder().toString();
    throw Problem.badInput(
        "A Chroma folder is only read, since a change to its files would break its vector index. Nothing was changed.",
        "Stop the programs that have it open, and run: chroma run --path %s --port 8000. Then give http://localhost:8000 as the store, or as the sink's url."
            .formatted(
                path.matches("[\\w./:\\\\-]+") ? path : "'" + path.replace("'", "'\\''") + "'"));
  }

  @Override
  public Optional<Rows> rows() {
    return Optional.of(
        new Rows() {
          @Override
          public void scan(Consumer<Row> rows) {
            admitted(row -> rows.accept(row.asRow(selector)));
          }

          @Override
          public void remove(List<Row> rows, Consumer<List<SavedRow>> save) {
            checkWritable();
          }

          @Override
          public void restore(List<SavedRow> rows) {
            checkWritable();
          }
        });
  }

  @Override
  public List<Advice> warnings() {
    return deletedText().warnings();
  }

  @Override
  public Optional<String> remnants() {
    return deletedText().remnants();
  }

  @Override
  public ErasableCopy.ReadBack compact() {
    return DeletedText.readBack(remnants());
  }

  @Override
  public Optional<Sink.Location> location() {
    StorePath place = new StorePath(dataDir, folder.folder());
    return Optional.of(
        new Sink.Location() {
          @Override
          public String address() {
            return place.address() + ", collection " + name;
          }

          @Override
          public String identity() {
            return "chroma " + place.identity() + ", collection " + name;
          }
        });
  }

  private DeletedText deletedText() {
    return new DeletedText(folder, folder.collection(name));
  }

  private void admitted(Consumer<ChromaRow> rows) {
    new FolderRows(folder, folder.collection(name))
        .scan(
            row -> {
              if (selector.admits(row::field)) {
                rows.accept(row);
              }
            });
  }
}
