package dev.staygone.sinks.metadata;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Which of a store's fields may hold a record's ID, judged by their names. */
public final class IdFieldNames {
  private static final int MOST = 10;
  private static final List<String> FOLDER_AND_NAME =
      List.of("absolute_directory_path", "file_name");

  /** What loaders and hand-written pipelines call it, the likeliest first. */
  private static final List<String> USUAL =
      List.of(
          "source",
          "filepath",
          "path",
          "sourcepath",
          "sourcefile",
          "url",
          "sourceurl",
          "uri",
          "sourceuri",
          "filename",
          "file",
          "refdocid",
          "docid",
          "documentid",
          "recordid",
          "sourceid",
          "externalid");

  private static final Pattern LIKE_AN_ID =
      Pattern.compile(".*(id|path|url|uri|key|slug|file|name)");

  /** A chunk's number or a tenant's could match a source's numeric IDs by chance. */
  private static final Pattern NEVER =
      Pattern.compile(
          "(chunk|split|node|embedding|collection|tenant|user|owner|author|org|organization|model)(id|name|key)?"
              + "|(chunk|page|row|line|seq|split)(no|num|number|label|idxstart)?"
              + "|.*(index|idx|count|size|length|offset|position|type|hash|date|timestamp|model|language)"
              + "|total.*|lang|charset|version|nodecontent");

  private IdFieldNames() {}

  /**
   * Chooses among the fields that occur.
   *
   * @return the likeliest first. Where an inner list has several fields, a slash joins their
   *     values.
   */
  public static List<List<String>> among(Collection<String> fields) {
    Set<String> left = new TreeSet<>(fields);
    left.removeIf(
        name ->
            name.isEmpty() || NEVER.matcher(plain(name)).matches() || StableMetadata.changes(name));
    if (StableMetadata.isLlamaIndex(fields::contains) && left.contains("ref_doc_id")) {
      // LlamaIndex writes one value under all three names.
      left.removeAll(Set.of("doc_id", "document_id"));
    }
    List<List<String>> found = new ArrayList<>();
    // The file's name alone would make a ghost of every file in a subfolder.
    if (left.containsAll(FOLDER_AND_NAME)) {
      found.add(FOLDER_AND_NAME);
      FOLDER_AND_NAME.forEach(left::remove);
    } else if (left.contains("file_path")) {
      left.remove("file_name");
    }
    left.stream()
        .sorted(Comparator.comparingInt(IdFieldNames::rank))
        .forEach(name -> found.add(List.of(name)));
    return found.stream().limit(MOST).toList();
  }

  /** Lower for a likelier name. */
  public static int rank(String name) {
    String plain = plain(name);
    if (isUsual(name)) {
      return USUAL.indexOf(plain);
    }
    return USUAL.size() + (plain.equals("id") ? 1 : LIKE_AN_ID.matcher(plain).matches() ? 0 : 2);
  }

  /** Whether pipelines commonly keep a record's ID under this name. */
  public static boolean isUsual(String name) {
    return USUAL.contains(plain(name)) || name.equals(FOLDER_AND_NAME.get(0));
  }

  static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "").replace(" ", "");
  }
}
