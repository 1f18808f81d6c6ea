package dev.staygone.sinks.metadata;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Which of a store's fields hold a chunk's text and its vector, judged by their names. */
public final class ContentFieldNames {
  /**
   * No other name is guessed at: a summary that was taken for the text would make every row stale.
   */
  private static final List<String> TEXTS =
      List.of(
          "chunktext",
          "chunkcontent",
          "textchunk",
          "contentchunk",
          "chunk",
          "pagecontent",
          "content",
          "text",
          "contents",
          "body",
          "passage",
          "passagetext",
          "textcontent",
          "bodytext",
          "documenttext",
          "doctext",
          "rawtext",
          "fulltext",
          "paragraph",
          "document");

  /** These may as well hold a chunk's number or a document's name. */
  private static final Set<String> AMBIGUOUS = Set.of("chunk", "paragraph", "document");

  private static final Pattern VECTOR =
      Pattern.compile("(?i)(.*[_.])?(embeddings?|vectors?|vec|emb)(_?\\d+|_json|_blob|_field)?");

  private ContentFieldNames() {}

  /**
   * The field that holds the text.
   *
   * @param samples some values of each field that holds texts
   */
  public static Optional<String> text(Map<String, List<String>> samples) {
    return samples.keySet().stream()
        .filter(name -> TEXTS.contains(IdFieldNames.plain(name)))
        .filter(
            name ->
                !AMBIGUOUS.contains(IdFieldNames.plain(name))
                    || isProse(samples.getOrDefault(name, List.of())))
        .min(Comparator.comparingInt(name -> TEXTS.indexOf(IdFieldNames.plain(name))));
  }

  public static boolean isVector(String name) {
    return VECTOR.matcher(name).matches();
  }

  private static boolean isProse(List<String> values) {
    return 2
            * values.stream()
                .filter(value -> value.length() > 120 || value.split("\\s+", 6).length > 5)
                .count()
        > values.size();
  }
}
