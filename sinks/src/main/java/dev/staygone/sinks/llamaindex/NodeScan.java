package dev.staygone.sinks.llamaindex;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/**
 * Gives each node of the docstore, and then each embedding that has no node. To tell those apart it
 * keeps 8 bytes for each embedding.
 */
final class NodeScan {
  private final StorageFiles files;
  private final MessageDigest digest;

  NodeScan(StorageFiles files) {
    this.files = files;
    try {
      digest = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  void run(Consumer<Node> nodes) {
    // Equal nodes may serve different indexes, or one of them may have lost its embedding.
    boolean severalIndexes = files.indexStore().map(IndexStore::types).orElse(List.of()).size() > 1;
    long[] embedded = embeddedKeys();
    BitSet given = new BitSet();
    JsonSections.read(
        files.docstore(),
        (section, key, value) -> {
          if (section.equals(StorageFiles.NODES)) {
            Node node = Node.of(key, JsonSections.JSON.readTree(value));
            int index = Arrays.binarySearch(embedded, hash(key));
            if (index >= 0) {
              given.set(index);
            }
            nodes.accept(
                node.at(severalIndexes ? key : node.place() + (index >= 0 ? " embedded" : "")));
          }
        });
    if (given.cardinality() < embedded.length) {
      for (Path store : files.vectorStores()) {
        JsonSections.read(
            store,
            (section, key, value) -> {
              int index =
                  section.equals(StorageFiles.EMBEDDING_METADATA)
                      ? Arrays.binarySearch(embedded, hash(key))
                      : -1;
              if (index >= 0 && !given.get(index)) {
                given.set(index);
                nodes.accept(Node.ofEmbedding(key, JsonSections.JSON.readTree(value)));
              }
            });
      }
    }
    files.checkUnchanged();
  }

  private long[] embeddedKeys() {
    LongStream.Builder keys = LongStream.builder();
    for (Path store : files.vectorStores()) {
      JsonSections.read(
          store,
          (section, key, value) -> {
            if (section.equals(StorageFiles.EMBEDDINGS)) {
              keys.add(hash(key));
            }
          });
    }
    long[] sorted = keys.build().toArray();
    Arrays.sort(sorted);
    return sorted;
  }

  private long hash(String key) {
    return ByteBuffer.wrap(digest.digest(key.getBytes(UTF_8))).getLong();
  }
}
