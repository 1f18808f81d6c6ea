package dev.staygone.content;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.commonmark.ext.front.matter.YamlFrontMatterExtension;
import org.commonmark.ext.front.matter.YamlFrontMatterVisitor;
import org.commonmark.parser.Parser;

/**
 * The YAML at the start of a Markdown file.
 *
 * @param texts the values that are meant for a reader, as opposed to a site's generator
 * @param length how many of the file's characters it takes
 */
record FrontMatter(String title, List<String> texts, int length) {
  /**
   * It must begin with a key and be closed. The library would also take a rule and the prose after
   * it.
   */
  private static final Pattern BLOCK =
      Pattern.compile(
          "(?ms)---[ \\t]*\\R(?:#[^\\n]*\\n|\\s){0,20}+[\\w-]+:\\s.*?^(?:---|\\.\\.\\.)[ \\t]*$");

  private static final int LONGEST = 16 << 10;
  private static final List<String> FOR_READERS =
      List.of(
          "subtitle",
          "description",
          "summary",
          "abstract",
          "author",
          "authors",
          "aliases",
          "tags",
          "keywords",
          "categories");
  private static final Parser PARSER =
      Parser.builder().extensions(List.of(YamlFrontMatterExtension.create())).build();

  static FrontMatter of(String markdown) {
    Matcher block = BLOCK.matcher(markdown).region(0, Math.min(markdown.length(), LONGEST));
    if (!block.lookingAt()) {
      return new FrontMatter("", List.of(), 0);
    }
    Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    YamlFrontMatterVisitor.readData(PARSER.parse(block.group()))
        .forEach(
            (key, items) ->
                values.putIfAbsent(key, String.join(", ", items).replaceAll("\\s+", " ").strip()));
    List<String> texts =
        FOR_READERS.stream()
            .map(key -> values.getOrDefault(key, "").replaceAll("^\\[(.*)]$", "$1"))
            .filter(text -> !text.isBlank())
            .toList();
    return new FrontMatter(values.getOrDefault("title", ""), texts, block.end());
  }
}
