package dev.staygone.sinks.llamaindex;

import static java.util.Objects.requireNonNull;

import dev.staygone.sinks.local.StorePath;
import dev.staygone.sinks.metadata.RowSelector;
import dev.staygone.sinks.metadata.StableMetadata;
import dev.staygone.spi.Advice;
import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Sink;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The folder to which LlamaIndex has persisted an index or an ingestion pipeline. */
record StorageFolder(Path folder, RowSelector selector, Path dataDir) implements ForeignStore {
  private static final int BATCH = 1000;
  private static final String CACHE = "llama_cache";

  @Override
  public void scan(Consumer<@Nullable String> ids) {
    admitted(node -> ids.accept(selector.idIn(node::field)));
  }

  @Override
  public void remove(List<String> ids) {
    Set<String> wanted = new HashSet<>(ids);
    Predicate<Node> doomed =
        node -> selector.admits(node::field) && wanted.contains(selector.idIn(node::field));
    List<String> keys = new ArrayList<>();
    admitted(
        node -> {
          if (doomed.test(node)) {
            keys.add(node.key());
          }
        });
    for (int from = 0; from < keys.size(); from += BATCH) {
      new NodeEdits(folder)
          .remove(
              Set.copyOf(keys.subList(from, Math.min(keys.size(), from + BATCH))),
              doomed,
              saved -> {});
    }
  }

  @Override
  public Optional<Rows> rows() {
    return Optional.of(
        new Rows() {
          @Override
          public void scan(Consumer<Row> rows) {
            admitted(
                node ->
                    rows.accept(
                        new Row(
                            node.key(),
                            selector.idIn(node::field),
                            node.text(),
                            StableMetadata.of(node.metadata()) + " " + node.place())));
          }

          @Override
          public void remove(List<Row> rows, Consumer<List<SavedRow>> save) {
            Map<String, Row> scanned = new LinkedHashMap<>();
            rows.forEach(row -> scanned.put(row.key(), row));
            new NodeEdits(folder)
                .remove(
                    scanned.keySet(),
                    now -> isUnchanged(requireNonNull(scanned.get(now.key())), now),
                    save);
          }

          @Override
          public void restore(List<SavedRow> rows) {
            new NodeEdits(folder).restore(rows);
          }
        });
  }

  @Override
  public void checkWritable() {
    if (Files.isRegularFile(folder.resolve(StorageFiles.DOCSTORE))) {
      NodeEdits.checkEditable(StorageFiles.in(folder));
    }
  }

  @Override
  public List<Advice> warnings() {
    return otherCopies();
  }

  @Override
  public Optional<String> remnants() {
    return otherCopies().stream()
        .map(copy -> copy.cause() + " " + copy.nextStep())
        .reduce((first, second) -> first + " " + second);
  }

  @Override
  public ErasableCopy.ReadBack compact() {
    return remnants()
        .map(ErasableCopy.ReadBack::pending)
        .orElseGet(
            () ->
                ErasableCopy.ReadBack.clean(
                    ErasableCopy.Check.BYTES,
                    "A fix wrote the files anew, without their nodes.",
                    "A running program that loaded the index earlier, and the metadata of other documents' nodes. "
                        + ErasableCopy.FREED_BLOCKS));
  }

  @Override
  public Optional<Sink.Location> location() {
    StorePath place = new StorePath(dataDir, folder);
    return Optional.of(
        new Sink.Location() {
          @Override
          public String address() {
            return place.address();
          }

          @Override
          public String identity() {
            return "llamaindex " + place.identity();
          }
        });
  }

  /** The files beside the index that may hold a removed node's text. */
  private List<Advice> otherCopies() {
    List<Advice> copies = new ArrayList<>();
    if (folder.resolve(CACHE).toFile().length() > "{}\r\n".length()) {
      copies.add(
          new Advice(
              "The ingestion pipeline's cache keeps the text of every node that it has made, removed ones too.",
              "Replace the content of the file " + CACHE + " in the storage folder with {}."));
    }
    if (StorageFiles.in(folder).hasDrafts()) {
      copies.add(
          new Advice(
              "An interrupted fix left a copy of one of the index's files.",
              "Delete the hidden files in the storage folder that end in .staygone-draft."));
    }
    return copies;
  }

  private boolean isUnchanged(Row then, Node now) {
    return selector.admits(now::field)
        && Objects.equals(then.id(), selector.idIn(now::field))
        && Objects.equals(then.text(), now.text());
  }

  private void admitted(Consumer<Node> nodes) {
    new NodeScan(StorageFiles.in(folder))
        .run(
            node -> {
              if (selector.admits(node::field)) {
                nodes.accept(node);
              }
            });
  }
}
