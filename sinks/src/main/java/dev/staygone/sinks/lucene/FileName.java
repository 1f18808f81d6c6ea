package dev.staygone.sinks.lucene;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The words in an ID that is a file's name, a path or a URL. Other IDs mean nothing to a reader.
 */
final class FileName {
  private static final int LONGEST = 512;
  private static final Pattern URL = Pattern.compile("[a-z][a-z0-9+]*://[^/]*+([^?#]*+).*");
  private static final Pattern EXTENSION =
      Pattern.compile("(?<=[^/])\\.(?:tar\\.)?[A-Za-z][A-Za-z0-9]{0,9}$");

  /**
   * A UUID, a long hexadecimal number, or a long run of letters in which digits occur more than
   * once.
   */
  private static final Pattern RANDOM =
      Pattern.compile(
          "\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|(?<!\\p{Alnum})(?:(?=\\d*+[a-fA-F])\\p{XDigit}{12,}+"
              + "|(?=(?:\\p{Alpha}*+\\d++\\p{Alpha}){2})\\p{Alnum}{16,}+)(?!\\p{Alnum})");

  private static final Pattern HUMP =
      Pattern.compile("(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\p{L}{3})(?=\\d{4})");

  private FileName() {}

  /** The path without its extension, and again with {@code camelCase} parted. */
  static List<String> wordsOf(String id) {
    if (!isPath(id)) {
      return List.of();
    }
    String words = RANDOM.matcher(EXTENSION.matcher(pathOf(id)).replaceFirst("")).replaceAll(" ");
    String last = words.substring(words.lastIndexOf('/') + 1);
    String parted = HUMP.matcher(last).replaceAll(" ");
    return parted.equals(last) ? List.of(words) : List.of(words, parted);
  }

  /** The path and its last part, each with its extension. */
  static Set<String> identifiersOf(String id) {
    if (!isPath(id)) {
      return Set.of();
    }
    String path = pathOf(id);
    return Identifiers.toIndex(path + " " + path.substring(path.lastIndexOf('/') + 1));
  }

  private static boolean isPath(String id) {
    return id.contains("/")
        || (id.contains(".") && !id.contains("@") && EXTENSION.matcher(id).find());
  }

  private static String pathOf(String id) {
    var url = URL.matcher(id);
    String path = url.matches() ? decoded(url.group(1)) : id;
    return path.substring(Math.max(0, path.length() - LONGEST));
  }

  private static String decoded(String path) {
    try {
      return URLDecoder.decode(path, StandardCharsets.UTF_8);
    } catch (IllegalArgumentException notEncoded) {
      return path;
    }
  }
}
