package dev.staygone.sinks.llamaindex;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import org.jspecify.annotations.Nullable;

/**
 * A node of the docstore, or an embedding that has none.
 *
 * @param document the ID of the document that it was cut from, or its own if it is a whole one
 * @param place what must also be equal before another node with this text is a duplicate
 */
record Node(
    String key, @Nullable String document, @Nullable String text, JsonNode metadata, String place) {
  static final String DOCUMENT_ID = "ref_doc_id";

  private static final String WHOLE_DOCUMENT = "4";
  private static final String SOURCE = "1";
  private static final String PARENT = "4";
  private static final String CHILDREN = "5";

  /** Reads an entry of the docstore. */
  static Node of(String key, JsonNode entry) {
    JsonNode data = entry.path("__data__");
    // Older versions kept it as JSON in a string.
    if (data.isTextual()) {
      data = JsonSections.tree(data.asText());
    }
    String type = entry.path("__type__").asText();
    JsonNode relationships = data.path("relationships");
    String document =
        type.equals(WHOLE_DOCUMENT) ? key : relationships.path(SOURCE).path("node_id").textValue();
    JsonNode text =
        data.at("/text_resource/text").isTextual()
            ? data.at("/text_resource/text")
            : data.path("text");
    boolean unique =
        relationships.has(PARENT)
            || relationships.has(CHILDREN)
            || data.has("index_id")
            || data.has("image");
    // An image's node has an empty text.
    return new Node(
        key,
        document,
        text.asText("").isEmpty() ? null : text.textValue(),
        objectOrEmpty(data.path("metadata")),
        unique ? key : type + " " + data.path("start_char_idx").asText());
  }

  /** Reads a vector store's metadata, where Python's None is written as a text. */
  static Node ofEmbedding(String key, JsonNode metadata) {
    String document = metadata.path(DOCUMENT_ID).textValue();
    return new Node(
        key, "None".equals(document) ? null : document, null, objectOrEmpty(metadata), key);
  }

  Node at(String other) {
    return new Node(key, document, text, metadata, other);
  }

  JsonNode field(String name) {
    if (name.equals(DOCUMENT_ID)) {
      return document == null ? MissingNode.getInstance() : TextNode.valueOf(document);
    }
    return metadata.path(name);
  }

  private static JsonNode objectOrEmpty(JsonNode metadata) {
    return metadata.isObject() ? metadata : JsonNodeFactory.instance.objectNode();
  }
}
