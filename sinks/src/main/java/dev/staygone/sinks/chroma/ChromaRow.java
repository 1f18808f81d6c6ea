package dev.staygone.sinks.chroma;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.staygone.sinks.metadata.RowSelector;
import dev.staygone.sinks.metadata.StableMetadata;
import dev.staygone.spi.ForeignStore;
import org.jspecify.annotations.Nullable;

/** One row of a collection, without its vector. */
record ChromaRow(String id, @Nullable String document, JsonNode metadata) {
  /** Chroma's own name for a row's ID, which no metadata key may have. */
  static final String OWN_ID = "#id";

  JsonNode field(String name) {
    return name.equals(OWN_ID) ? TextNode.valueOf(id) : metadata.path(name);
  }

  ForeignStore.Row asRow(RowSelector selector) {
    return new ForeignStore.Row(
        id, selector.idIn(this::field), document, StableMetadata.of(metadata));
  }
}
