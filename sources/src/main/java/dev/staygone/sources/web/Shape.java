package dev.staygone.sources.web;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;

/** Reads what a vendor's reply must hold. A part that is missing is an error, never a default. */
public final class Shape {
  private Shape() {}

  /** Reads a successful reply, and explains any other. */
  public static JsonNode tree(Response response) throws Unexpected {
    try {
      return response.json();
    } catch (Json.OverLimit e) {
      throw new Unexpected(e.reason(), "Check for a proxy that alters the service's replies.");
    }
  }

  /** A string that is not empty, or a number as it was written. */
  public static String text(JsonNode node, String pointer) throws Unexpected {
    String text = Json.scalar(node.at(pointer));
    if (text == null || text.isEmpty()) {
      throw lacks(pointer);
    }
    return text;
  }

  public static List<JsonNode> items(JsonNode node, String pointer) throws Unexpected {
    if (!node.at(pointer).isArray()) {
      throw lacks(pointer.isEmpty() ? "list" : pointer);
    }
    return node.at(pointer).valueStream().toList();
  }

  /** An ISO-8601 time with its offset. */
  public static Instant time(JsonNode node, String pointer) throws Unexpected {
    try {
      return OffsetDateTime.parse(text(node, pointer)).toInstant();
    } catch (DateTimeParseException e) {
      throw lacks(pointer);
    }
  }

  public static Unexpected lacks(String part) {
    return new Unexpected(
        "a reply with no valid " + part,
        "Run it again. If this repeats, check that the config names the service's API, and that no proxy alters its replies.");
  }
}
