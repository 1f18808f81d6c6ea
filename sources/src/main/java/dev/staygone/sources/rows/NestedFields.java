package dev.staygone.sources.rows;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads what is inside a JSON field, by a path such as {@code fields.summary} or {@code
 * /fields/summary}.
 */
final class NestedFields {
  /** Keeps the digits of {@code 1.50}. */
  private static final ObjectMapper JSON =
      JsonMapper.builder(JsonRows.JSON.copy())
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private static final Pattern INDEX = Pattern.compile("\\d{1,9}");
  private static final Set<String> WRAPPERS =
      Set.of("$oid", "$uuid", "$numberInt", "$numberLong", "$numberDouble", "$numberDecimal");

  private NestedFields() {}

  /** Whether a name may be a path. It is one only where no field has that very name. */
  static boolean mayBePath(String name) {
    return name.indexOf('.') > 0 || name.startsWith("/");
  }

  static List<String> steps(String path) {
    return path.startsWith("/")
        ? Stream.of(path.substring(1).split("/", -1))
            .map(step -> step.replace("~1", "/").replace("~0", "~"))
            .toList()
        : List.of(path.split("\\.", -1));
  }

  static JsonNode parse(String json) throws JsonProcessingException {
    return JSON.readTree(json);
  }

  /**
   * A name that meets a list is looked up in each element, and gives the list of what was found.
   */
  static JsonNode select(JsonNode node, List<String> steps) {
    if (steps.isEmpty()) {
      return unwrap(node);
    }
    String step = steps.get(0);
    List<String> rest = steps.subList(1, steps.size());
    if (!node.isArray()) {
      return node.isNull() ? node : select(member(node, step), rest);
    }
    if (INDEX.matcher(step).matches()) {
      return select(node.path(Integer.parseInt(step)), rest);
    }
    ArrayNode found = JSON.createArrayNode();
    for (JsonNode element : node) {
      JsonNode value = select(element, steps);
      if (value instanceof ArrayNode several) {
        found.addAll(several);
      } else if (!value.isMissingNode()) {
        found.add(value);
      }
    }
    return found.isEmpty() && !node.isEmpty() ? MissingNode.getInstance() : found;
  }

  private static JsonNode member(JsonNode object, String name) {
    return object.has(name)
        ? object.get(name)
        : object
            .propertyStream()
            .filter(member -> FieldNames.fold(member.getKey()).equals(FieldNames.fold(name)))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(MissingNode.getInstance());
  }

  /**
   * The text within MongoDB's {@code {"$oid": "..."}} and the like. Any other value stays as it is.
   */
  static JsonNode unwrap(JsonNode node) {
    if (node.isArray()) {
      return JSON.createArrayNode().addAll(node.valueStream().map(NestedFields::unwrap).toList());
    }
    if (!node.isObject() || node.size() != 1) {
      return node;
    }
    String wrapper = node.fieldNames().next();
    JsonNode value = node.get(wrapper);
    if (wrapper.equals("$date")) {
      return date(unwrap(value)).orElse(node);
    }
    if (wrapper.equals("$binary")) {
      return uuid(value).orElse(node);
    }
    return WRAPPERS.contains(wrapper) && (value.isTextual() || value.isNumber()) ? value : node;
  }

  /** MongoDB writes one time in two ways, and both must give one ID. */
  private static Optional<JsonNode> date(JsonNode value) {
    String text = value.asText();
    try {
      Instant time =
          text.matches("-?\\d{1,18}")
              ? Instant.ofEpochMilli(Long.parseLong(text))
              : Instant.parse(text);
      return Optional.of(TextNode.valueOf(time.toString()));
    } catch (DateTimeException e) {
      return Optional.of(value).filter(JsonNode::isTextual);
    }
  }

  private static Optional<JsonNode> uuid(JsonNode binary) {
    String base64 = binary.path("base64").asText();
    if (!binary.path("subType").asText().matches("0?4") || !base64.matches("[A-Za-z0-9+/]{22}==")) {
      return Optional.empty();
    }
    ByteBuffer bytes = ByteBuffer.wrap(Base64.getDecoder().decode(base64));
    return Optional.of(TextNode.valueOf(new UUID(bytes.getLong(), bytes.getLong()).toString()));
  }

  /** A string or a number as it reads, and anything else as compact JSON. */
  static String text(JsonNode value) {
    return value.isValueNode() ? value.asText() : value.toString();
  }

  /** The texts in a value: one for each element of a list, and the words of Jira's rich text. */
  static Stream<String> texts(JsonNode value) {
    if (value.isArray()) {
      return value.valueStream().flatMap(NestedFields::texts);
    }
    if (value.path("type").asText().equals("doc") && value.path("content").isArray()) {
      return Stream.of(richText(value).strip());
    }
    return value.isNull() || value.isMissingNode() ? Stream.empty() : Stream.of(text(value));
  }

  private static String richText(JsonNode node) {
    String within =
        node.path("content")
            .valueStream()
            .map(NestedFields::richText)
            .collect(Collectors.joining());
    if (node.has("content") || node.path("type").asText().equals("hardBreak")) {
      return within.endsWith("\n") ? within : within + "\n";
    }
    // A mention or a status has its words among its attributes.
    return (node.has("text") ? node.path("text") : node.at("/attrs/text")).asText();
  }

  static JsonNode listOf(List<String> texts) {
    return JSON.createArrayNode().addAll(texts.stream().map(TextNode::valueOf).toList());
  }
}
