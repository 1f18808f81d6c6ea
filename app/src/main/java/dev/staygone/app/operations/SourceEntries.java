package dev.staygone.app.operations;

import dev.staygone.audit.detect.IdMatch;
import dev.staygone.kit.internal.files.FileFormats;
import dev.staygone.sources.rows.Row;
import dev.staygone.sources.rows.Rows;
import dev.staygone.spi.Problem;
import dev.staygone.storage.LocalFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the config's entry for a folder or an export that a user named by its path. */
final class SourceEntries {
  private static final List<String> DOCUMENTS =
      words("txt text md markdown mdx rst adoc asciidoc org htm html xhtml pdf doc docx");

  private static final Pattern EXTENSION = Pattern.compile("[a-z0-9]{1,10}");

  private static final List<String> ID_FIELDS =
      words("id doc_id document_id record_id uuid key source path file_path url slug");
  private static final List<String> TITLE_FIELDS = words("title subject question name");
  private static final List<String> TEXT_FIELDS =
      words("text body content page_content description answer");

  private SourceEntries() {}

  /** An entry that lists all that a pipeline may have indexed. */
  static Map<String, Object> broad(Path path, @Nullable Path store) {
    if (!Files.isDirectory(path)) {
      return export(path);
    }
    Map<String, Object> entry = entry("folder", path);
    entry.put("include", List.of("**"));
    if (store != null && Files.exists(store)) {
      Path folder = LocalFiles.realPath(path);
      Path inside =
          LocalFiles.realPath(
              Files.isRegularFile(store) && store.endsWith("docstore.json")
                  ? store.resolveSibling(".")
                  : store);
      if (inside.startsWith(folder) && !inside.equals(folder)) {
        entry.put(
            "exclude",
            List.of(
                "/"
                    + folder
                        .relativize(inside)
                        .toString()
                        .replace('\\', '/')
                        .replaceAll("[*?\\[{]", "[$0]")));
      }
    }
    return entry;
  }

  /** Leaves out the kinds of file, or the export's text, that the store turned out not to hold. */
  static Map<String, Object> narrowed(Map<String, Object> broad, IdMatch match) {
    Map<String, Object> entry = new LinkedHashMap<>(broad);
    // Only a store that holds other kinds of file misses the rest of them.
    Stream<String> stored =
        match.matched().stream()
            .map(FileFormats::extension)
            .filter(EXTENSION.asMatchPredicate())
            .sorted();
    String extensions =
        Stream.concat(DOCUMENTS.stream(), stored).distinct().collect(Collectors.joining(","));
    entry.computeIfPresent(
        "include", (key, all) -> List.of("*.{" + extensions + "}", "{README,LICENSE,CHANGELOG}"));
    if (match.textsDiffer()) {
      entry.keySet().removeAll(Set.of("text", "title"));
    }
    return entry;
  }

  private static Map<String, Object> export(Path file) {
    Problem first = null;
    for (String id : ID_FIELDS) {
      try (Rows rows = Rows.open(file, id)) {
        Row row = rows.next();
        Map<String, Object> entry = entry("file", file);
        entry.put("id", id);
        Predicate<String> present = field -> row != null && row.isUnique(field);
        List<String> text =
            row == null
                ? List.of()
                : row.names().stream()
                    .filter(name -> TEXT_FIELDS.contains(name.toLowerCase(Locale.ROOT)))
                    .toList();
        if (!text.isEmpty()) {
          TITLE_FIELDS.stream()
              .filter(present)
              .findFirst()
              .ifPresent(title -> entry.put("title", title));
          entry.put("text", text);
        }
        return entry;
      } catch (Problem noSuchField) {
        first = first == null ? noSuchField : first;
      }
    }
    throw Problem.badInput(
        Objects.requireNonNull(first).reason(),
        "An export needs a field such as id. For another name, describe it as a source of type file in the config, and give its name to --from.");
  }

  private static Map<String, Object> entry(String type, Path path) {
    Map<String, Object> entry = new LinkedHashMap<>();
    entry.put("type", type);
    entry.put("path", path.toString());
    return entry;
  }

  private static List<String> words(String spaced) {
    return List.of(spaced.split(" ", -1));
  }
}
