package dev.staygone.sinks.llamaindex;

import static java.util.Objects.requireNonNull;

import dev.staygone.sinks.metadata.RowSelector;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.ForeignStoreType;
import dev.staygone.spi.Option;
import dev.staygone.spi.Settings;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The {@code llamaindex} sink, which is always someone else's. */
public final class StorageFolderType implements ForeignStoreType {
  private static final Option<Path> PATH =
      Option.path("path", "The folder that holds `docstore.json`.").required("storage");
  private static final Option<String> ID_FIELD =
      Option.text(
              "id_field",
              "The metadata key that holds the record's ID, or `ref_doc_id` for the document's own ID. `a/b` joins two keys with a slash.")
          .orElse("file_path");

  @Override
  public String name() {
    return "llamaindex";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(PATH, ID_FIELD, RowSelector.FILTER);
  }

  @Override
  public ForeignStore open(String sinkName, Settings settings, ConnectorContext context) {
    return new StorageFolder(
        folderOf(settings.get(PATH).toAbsolutePath()),
        RowSelector.of(settings, ID_FIELD),
        context.dataDir());
  }

  @Override
  public List<Detected> detect(String address, ConnectorContext context) {
    Path folder;
    try {
      folder = folderOf(Path.of(address));
    } catch (InvalidPathException e) {
      return List.of();
    }
    if (!folder.isAbsolute() || !Files.isRegularFile(folder.resolve(StorageFiles.DOCSTORE))) {
      return List.of();
    }
    Set<String> keys = new TreeSet<>();
    new NodeScan(StorageFiles.in(folder))
        .run(
            node -> {
              // Metadata whose keys are data must not fill the memory.
              if (keys.size() < 1000) {
                keys.addAll(RowSelector.idKeysIn(node.metadata()));
              }
            });
    return List.of(
        new Detected(
            String.valueOf(folder.getFileName()),
            "a LlamaIndex storage folder",
            RowSelector.idFields(keys, Node.DOCUMENT_ID, Map.of("path", folder.toString()))));
  }

  private static Path folderOf(Path path) {
    return path.endsWith(StorageFiles.DOCSTORE) ? requireNonNull(path.getParent()) : path;
  }
}
