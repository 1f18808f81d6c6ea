package dev.staygone.sinks.llamaindex;

import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Problem;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a storage folder had of one node. Removed rows are kept in this form, so its fields keep
 * their names.
 *
 * @param entries the values that it had under its own key
 */
record SavedNode(
    List<Entry> entries, List<IndexStore.Member> members, @Nullable Document document) {
  /** A value, as JSON. */
  record Entry(String file, String section, String json) {}

  /**
   * The document that the node was cut from.
   *
   * @param metadata as JSON
   * @param position of the node among the document's
   * @param nodes how many it had
   */
  record Document(String id, @Nullable String hash, String metadata, int position, int nodes) {}

  static SavedNode of(ForeignStore.SavedRow row) {
    try {
      SavedNode saved = JsonSections.JSON.readValue(row.data(), SavedNode.class);
      if (saved.entries() != null && saved.members() != null) {
        return saved;
      }
    } catch (IOException e) {
      // Its message quotes the row.
    }
    throw Problem.badInput(
        "A saved row is not one of LlamaIndex's.",
        "Restore it to the store from which it was removed.");
  }
}
