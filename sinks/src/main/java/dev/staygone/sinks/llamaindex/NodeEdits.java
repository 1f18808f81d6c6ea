package dev.staygone.sinks.llamaindex;

import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Problem;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One removal or restore of nodes.
 *
 * <p>A search finds an embedding, looks its key up in the index, and then reads the docstore. So a
 * removal replaces the files in that order, and a restore in reverse. A crash between two files
 * leaves an index that loads and answers, and the same command finishes the work.
 */
final class NodeEdits {
  private static final int SAVED_AT_ONCE = 100;

  private final StorageFiles files;
  private final Map<String, JsonSections.Edits> edits = new HashMap<>();

  NodeEdits(Path folder) {
    files = StorageFiles.in(folder);
    checkEditable(files);
  }

  static void checkEditable(StorageFiles files) {
    if (files.hasBinaryVectorStore()
        || !files.indexStore().map(IndexStore::isEditable).orElse(true)) {
      throw Problem.badInput(
          "Only a vector index with LlamaIndex's own vector store, or a summary index, can be changed, and this folder holds another kind. Nothing was changed.",
          "Remove the documents with LlamaIndex's delete_ref_doc, or build the index again.");
    }
  }

  void remove(
      Set<String> keys, Predicate<Node> stillDoomed, Consumer<List<ForeignStore.SavedRow>> save) {
    NodeEntries entries = new NodeEntries(files, keys);
    List<Node> doomed =
        keys.stream().flatMap(key -> entries.node(key).stream()).filter(stillDoomed).toList();
    Set<String> removed = doomed.stream().map(Node::key).collect(Collectors.toSet());
    Set<String> documentIds =
        doomed.stream()
            .flatMap(node -> Stream.ofNullable(node.document()))
            .collect(Collectors.toSet());
    DocumentEntries documents = new DocumentEntries(files.docstore(), documentIds);
    Map<String, List<IndexStore.Member>> members =
        members(removed).stream().collect(Collectors.groupingBy(IndexStore.Member::node));
    files.checkUnchanged();
    if (doomed.isEmpty()) {
      return;
    }
    for (int from = 0; from < doomed.size(); from += SAVED_AT_ONCE) {
      save.accept(
          doomed.stream()
              .skip(from)
              .limit(SAVED_AT_ONCE)
              .map(
                  node ->
                      saved(node, entries, members.getOrDefault(node.key(), List.of()), documents))
              .toList());
    }
    for (String key : removed) {
      entries.of(key).forEach(entry -> editsOf(entry.file()).remove(entry.section(), key));
    }
    documentIds.forEach(
        document -> documents.remove(document, removed, editsOf(StorageFiles.DOCSTORE)));
    Map<Path, StorageFiles.Rewrite> rewrites = new LinkedHashMap<>();
    files.vectorStores().forEach(store -> plan(store, rewrites));
    if (!members.isEmpty()) {
      rewrites.put(
          files.indexStore().orElseThrow(),
          (in, out) ->
              IndexStore.rewrite(in, out, member -> removed.contains(member.node()), List.of()));
    }
    plan(files.docstore(), rewrites);
    files.replace(rewrites);
  }

  private static ForeignStore.SavedRow saved(
      Node node, NodeEntries entries, List<IndexStore.Member> members, DocumentEntries documents) {
    String document = node.document();
    SavedNode saved =
        new SavedNode(
            entries.of(node.key()),
            members,
            document == null ? null : documents.describe(document, node.key()));
    return new ForeignStore.SavedRow(node.key(), JsonSections.json(saved));
  }

  void restore(List<ForeignStore.SavedRow> rows) {
    Map<String, SavedNode> nodes = new LinkedHashMap<>();
    rows.forEach(row -> nodes.putIfAbsent(row.key(), SavedNode.of(row)));
    NodeEntries present = new NodeEntries(files, nodes.keySet());
    // A node that is there as it was saved may still lack its other parts, after a crash.
    nodes.entrySet().removeIf(node -> isReplaced(node.getKey(), node.getValue(), present));
    Set<String> stores =
        Stream.concat(files.vectorStores().stream(), Stream.of(files.docstore()))
            .map(NodeEdits::nameOf)
            .collect(Collectors.toSet());
    Map<String, Map<String, SavedNode.Document>> documents = new HashMap<>();
    nodes.forEach(
        (key, node) -> {
          for (SavedNode.Entry entry : node.entries()) {
            if (!stores.contains(entry.file())) {
              throw Problem.failed(
                  "The storage folder no longer has a vector store from which rows were removed.",
                  "Index those documents again instead.");
            }
            if (present.of(key).stream()
                .noneMatch(
                    had ->
                        had.file().equals(entry.file()) && had.section().equals(entry.section()))) {
              editsOf(entry.file()).put(entry.section(), key, entry.json());
            }
          }
          SavedNode.Document document = node.document();
          if (document != null) {
            documents.computeIfAbsent(document.id(), id -> new HashMap<>()).put(key, document);
          }
        });
    DocumentEntries known = new DocumentEntries(files.docstore(), documents.keySet());
    documents.forEach(
        (document, restored) -> known.restore(document, restored, editsOf(StorageFiles.DOCSTORE)));
    Map<Path, StorageFiles.Rewrite> rewrites = new LinkedHashMap<>();
    plan(files.docstore(), rewrites);
    List<IndexStore.Member> absent = absentMembers(nodes);
    if (!absent.isEmpty()) {
      files
          .indexStore()
          .ifPresent(
              store ->
                  rewrites.put(
                      store, (in, out) -> IndexStore.rewrite(in, out, member -> false, absent)));
    }
    files.vectorStores().forEach(store -> plan(store, rewrites));
    files.replace(rewrites);
  }

  private static boolean isReplaced(String key, SavedNode saved, NodeEntries present) {
    return present
        .in(StorageFiles.NODES, key)
        .filter(now -> saved.entries().stream().noneMatch(then -> then.json().equals(now)))
        .isPresent();
  }

  private List<IndexStore.Member> absentMembers(Map<String, SavedNode> nodes) {
    Set<List<String>> listed =
        members(nodes.keySet()).stream()
            .map(member -> List.of(member.index(), member.node()))
            .collect(Collectors.toSet());
    List<IndexStore.Member> absent =
        nodes.values().stream()
            .flatMap(node -> node.members().stream())
            .filter(member -> !listed.contains(List.of(member.index(), member.node())))
            .toList();
    // An embedding that its index does not list makes searches fail.
    Set<String> indexes = new HashSet<>();
    files
        .indexStore()
        .ifPresent(
            store -> JsonSections.read(store, (section, index, value) -> indexes.add(index)));
    if (!absent.stream().map(IndexStore.Member::index).allMatch(indexes::contains)) {
      throw Problem.failed(
          "The index was built anew since these rows were removed from it.",
          "Index those documents again instead.");
    }
    return absent;
  }

  private List<IndexStore.Member> members(Set<String> nodes) {
    return files.indexStore().map(store -> IndexStore.members(store, nodes)).orElse(List.of());
  }

  private JsonSections.Edits editsOf(String file) {
    return edits.computeIfAbsent(file, name -> new JsonSections.Edits());
  }

  private void plan(Path file, Map<Path, StorageFiles.Rewrite> rewrites) {
    JsonSections.Edits changes = editsOf(nameOf(file));
    if (!changes.isEmpty()) {
      rewrites.put(file, (in, out) -> JsonSections.rewrite(in, out, changes));
    }
  }

  private static String nameOf(Path file) {
    return String.valueOf(file.getFileName());
  }
}
