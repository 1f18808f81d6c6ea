package dev.staygone.sinks.llamaindex;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What the docstore and the vector stores hold under some nodes' keys. */
final class NodeEntries {
  private final Map<String, List<SavedNode.Entry>> entries = new HashMap<>();

  NodeEntries(StorageFiles files, Set<String> keys) {
    read(files.docstore(), keys);
    files.vectorStores().forEach(store -> read(store, keys));
  }

  List<SavedNode.Entry> of(String key) {
    return entries.getOrDefault(key, List.of());
  }

  Optional<String> in(String section, String key) {
    return of(key).stream()
        .filter(entry -> entry.section().equals(section))
        .map(SavedNode.Entry::json)
        .findFirst();
  }

  Optional<Node> node(String key) {
    return in(StorageFiles.NODES, key)
        .map(json -> Node.of(key, JsonSections.tree(json)))
        .or(
            () ->
                in(StorageFiles.EMBEDDING_METADATA, key)
                    .map(json -> Node.ofEmbedding(key, JsonSections.tree(json))));
  }

  private void read(Path file, Set<String> keys) {
    String name = String.valueOf(file.getFileName());
    JsonSections.read(
        file,
        (section, key, value) -> {
          if (keys.contains(key) && !section.equals(StorageFiles.DOCUMENTS)) {
            entries
                .computeIfAbsent(key, unused -> new ArrayList<>())
                .add(new SavedNode.Entry(name, section, JsonSections.text(value)));
          }
        });
  }
}
