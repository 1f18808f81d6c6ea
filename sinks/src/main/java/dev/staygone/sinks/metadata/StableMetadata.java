package dev.staygone.sinks.metadata;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A row's metadata without what changes each time that a record is indexed. A field that is not
 * known to change is kept, since leaving it out could make a row pass for another's duplicate.
 */
public final class StableMetadata {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Set<String> RANDOM_IDS =
      Set.of("_node_content", "node_id", "langchain_id", "parent_document_id");

  /** Elsewhere these can lead to a parent document, which a retriever needs. */
  private static final Set<String> LLAMAINDEX_IDS = Set.of("doc_id", "document_id", "ref_doc_id");

  private static final Pattern DATE_OF_A_RUN =
      Pattern.compile(
          "(date_?)?(last_?)?(creat|updat|mod|index|ingest|insert|load|process|embedd|access|crawl|fetch|sync|import)(e|ed|ion|ing|ified|ification)?_?(at|on|date|time|timestamp)"
              + "|(date_?|last_?)(created|updated|modified|indexed|accessed|synced)",
          Pattern.CASE_INSENSITIVE);

  private StableMetadata() {}

  public static String of(Map<String, ?> metadata) {
    return of(JSON.<JsonNode>valueToTree(metadata));
  }

  /** Equal for equal metadata, whatever the order of its fields. */
  public static String of(JsonNode metadata) {
    return sorted(
            metadata,
            isLlamaIndex(metadata::has)
                ? name -> changes(name) || LLAMAINDEX_IDS.contains(name)
                : StableMetadata::changes)
        .toString();
  }

  /** Whether a field or column of this name gets a new value in each run. */
  public static boolean changes(String name) {
    return RANDOM_IDS.contains(name) || DATE_OF_A_RUN.matcher(name).matches();
  }

  /** The names that {@link #of} leaves out, as a regular expression that PostgreSQL reads too. */
  public static String changingNames(boolean llamaIndex) {
    return Stream.of(
            RANDOM_IDS.stream().sorted(),
            llamaIndex ? LLAMAINDEX_IDS.stream().sorted() : Stream.<String>empty(),
            Stream.of(DATE_OF_A_RUN.pattern()))
        .flatMap(names -> names)
        .collect(Collectors.joining("|", "^(", ")$"));
  }

  static boolean isLlamaIndex(Predicate<String> hasField) {
    return hasField.test("_node_content") || hasField.test("_node_type");
  }

  private static JsonNode sorted(JsonNode node, Predicate<String> leftOut) {
    if (!node.isObject()) {
      return node;
    }
    Map<String, JsonNode> fields = new TreeMap<>();
    for (Map.Entry<String, JsonNode> field : node.properties()) {
      if (!leftOut.test(field.getKey())) {
        fields.put(field.getKey(), sorted(field.getValue(), name -> false));
      }
    }
    return JSON.createObjectNode().setAll(fields);
  }
}
