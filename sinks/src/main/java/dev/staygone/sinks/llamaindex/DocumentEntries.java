package dev.staygone.sinks.llamaindex;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the docstore says of some documents: their nodes, and the hash by which LlamaIndex decides
 * whether to index them again.
 */
final class DocumentEntries {
  /**
   * Marks the hash of a document that lacks some of its nodes. With no hash at all, LlamaIndex
   * would add the document again beside the nodes that are left. With a wrong one it replaces them.
   */
  private static final String INCOMPLETE = "incomplete-";

  private static final String HASH = "doc_hash";
  private static final String NODE_IDS = "node_ids";

  private final Map<String, ObjectNode> hashes = new HashMap<>();
  private final Map<String, ObjectNode> infos = new HashMap<>();

  DocumentEntries(Path docstore, Set<String> documents) {
    JsonSections.read(
        docstore,
        (section, key, value) -> {
          boolean isHash = section.equals(StorageFiles.HASHES);
          if ((isHash || section.equals(StorageFiles.DOCUMENTS))
              && documents.contains(key)
              && JsonSections.JSON.readTree(value) instanceof ObjectNode entry) {
            (isHash ? hashes : infos).put(key, entry);
          }
        });
  }

  SavedNode.Document describe(String document, String node) {
    List<String> nodes = nodesOf(document);
    ObjectNode info = infos.get(document);
    String metadata =
        info != null && info.has("metadata") ? JsonSections.json(info.path("metadata")) : "{}";
    return new SavedNode.Document(
        document, hashOf(document), metadata, nodes.indexOf(node), nodes.size());
  }

  void remove(String document, Set<String> removed, JsonSections.Edits edits) {
    List<String> left = nodesOf(document);
    left.removeAll(removed);
    if (left.isEmpty()) {
      edits.remove(StorageFiles.DOCUMENTS, document);
      edits.remove(StorageFiles.HASHES, document);
      return;
    }
    putNodes(document, left, "{}", edits);
    String hash = hashOf(document);
    if (hash != null) {
      putHash(document, incomplete(hash), edits);
    }
  }

  /** Takes the restored nodes of one document, by key. */
  void restore(
      String document, Map<String, SavedNode.Document> restored, JsonSections.Edits edits) {
    // The first to be removed saw the document at its fullest.
    SavedNode.Document fullest =
        Collections.max(restored.values(), Comparator.comparingInt(SavedNode.Document::nodes));
    List<String> nodes = nodesOf(document);
    restored.entrySet().stream()
        .filter(node -> node.getValue().position() >= 0)
        .sorted(Comparator.comparingInt(node -> node.getValue().position()))
        .forEachOrdered(
            node -> {
              if (!nodes.contains(node.getKey())) {
                nodes.add(Math.min(nodes.size(), node.getValue().position()), node.getKey());
              }
            });
    if (!nodes.isEmpty()) {
      putNodes(document, nodes, fullest.metadata(), edits);
    }
    String then = fullest.hash();
    String now = hashOf(document);
    // Any other hash is that of a document which was indexed again meanwhile.
    if (then != null && (now == null || now.equals(incomplete(then)))) {
      putHash(document, nodes.size() >= fullest.nodes() ? then : incomplete(then), edits);
    }
  }

  private static String incomplete(String hash) {
    return hash.startsWith(INCOMPLETE) ? hash : INCOMPLETE + hash;
  }

  private @Nullable String hashOf(String document) {
    ObjectNode entry = hashes.get(document);
    return entry == null ? null : entry.path(HASH).textValue();
  }

  private List<String> nodesOf(String document) {
    List<String> nodes = new ArrayList<>();
    ObjectNode info = infos.get(document);
    if (info != null) {
      info.path(NODE_IDS).forEach(node -> nodes.add(node.asText()));
    }
    return nodes;
  }

  private void putNodes(
      String document, List<String> nodes, String metadataIfNew, JsonSections.Edits edits) {
    ObjectNode info = infos.getOrDefault(document, JsonSections.JSON.createObjectNode()).deepCopy();
    nodes.forEach(info.putArray(NODE_IDS)::add);
    info.putIfAbsent("metadata", JsonSections.tree(metadataIfNew));
    edits.put(StorageFiles.DOCUMENTS, document, JsonSections.json(info));
  }

  private void putHash(String document, String hash, JsonSections.Edits edits) {
    ObjectNode entry =
        hashes.getOrDefault(document, JsonSections.JSON.createObjectNode()).deepCopy();
    edits.put(StorageFiles.HASHES, document, JsonSections.json(entry.put(HASH, hash)));
  }
}
