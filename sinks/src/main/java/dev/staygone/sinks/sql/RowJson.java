package dev.staygone.sinks.sql;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;

/** The JSON in other people's rows, and in our keys and saved copies of them. */
final class RowJson {
  private static final ObjectMapper JSON =
      new ObjectMapper(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
                  .build())
          .enable(
              DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private RowJson() {}

  /** What is not JSON is given as one text. */
  static JsonNode parse(String text) {
    try {
      return JSON.readTree(text);
    } catch (IOException | NumberFormatException malformed) {
      return new TextNode(text);
    }
  }

  static ObjectNode object() {
    return JSON.createObjectNode();
  }
}
