package dev.staygone.sources.http;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.sources.web.ReplyJson;
import dev.staygone.sources.web.UnusableReply;
import dev.staygone.spi.Settings;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A configured JSON Pointer into a response.
 *
 * @param key the config key that holds it, for errors
 */
record ReplyField(String key, JsonPointer pointer) {
  static Optional<ReplyField> optional(Settings section, String key) {
    return section.text(key).map(text -> parse(section, key, text));
  }

  static ReplyField required(Settings section, String key, String example) {
    return optional(section, key).orElseThrow(() -> section.missing(key, example));
  }

  /**
   * Parses a JSON Pointer. Unlike in the standard, a lone slash means the whole value, as users
   * expect.
   */
  static ReplyField parse(Settings section, String key, String text) {
    if (!text.isEmpty() && !text.startsWith("/")) {
      throw section.wrong(
          key,
          "must be a JSON Pointer",
          "Begin it with a slash, and put one between levels, as in /page/body");
    }
    return new ReplyField(key, JsonPointer.compile(text.equals("/") ? "" : text));
  }

  String spelling() {
    return pointer.toString();
  }

  JsonNode in(JsonNode node) {
    return node.at(pointer);
  }

  /** Reads a string or a number. It is empty if the field is null or not there. */
  Optional<String> textIn(JsonNode node) throws UnusableReply {
    JsonNode value = in(node);
    String text = ReplyJson.scalar(value);
    if (text == null && !ReplyJson.isAbsent(value)) {
      throw lacks("string or number");
    }
    return Optional.ofNullable(text);
  }

  /** Reads an optional field, and returns null if it is not configured or has no value. */
  static @Nullable String textOrNull(Optional<ReplyField> field, JsonNode node)
      throws UnusableReply {
    return field.isPresent() ? field.get().textIn(node).orElse(null) : null;
  }

  UnusableReply lacks(String what) {
    return new UnusableReply(
        "no " + what + " where '" + key + "' points",
        "Compare the pointer under '" + key + "' with what the service sends.");
  }
}
