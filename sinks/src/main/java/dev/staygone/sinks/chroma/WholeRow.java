package dev.staygone.sinks.chroma;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Problem;
import org.jspecify.annotations.Nullable;

/** A row with all that Chroma keeps of it. */
record WholeRow(ChromaRow row, JsonNode embedding, @Nullable String uri) {
  ForeignStore.SavedRow saved() {
    ObjectNode data =
        JsonNodeFactory.instance.objectNode().put("document", row.document()).put("uri", uri);
    data.set("metadata", row.metadata());
    data.set("embedding", embedding);
    return new ForeignStore.SavedRow(row.id(), new String(ChromaApi.bytes(data), UTF_8));
  }

  static WholeRow of(ForeignStore.SavedRow saved) {
    JsonNode data = ChromaApi.parse(saved.data().getBytes(UTF_8));
    if (!data.path("embedding").isArray()) {
      throw Problem.badInput(
          "A saved row is not one of Chroma's.",
          "Restore it to the store from which it was removed.");
    }
    return new WholeRow(
        new ChromaRow(saved.key(), data.path("document").textValue(), data.path("metadata")),
        data.path("embedding"),
        data.path("uri").textValue());
  }
}
