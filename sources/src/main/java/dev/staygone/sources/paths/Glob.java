package dev.staygone.sources.paths;

import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/**
 * One {@code include} or {@code exclude} pattern, much as in {@code .gitignore}. The JDK's globs
 * are not used: their {@code **} matches differently, and they depend on the process's locale.
 */
final class Glob {
  private final Pattern pattern;
  private final boolean foldersOnly;
  private final List<String> names;
  private final List<Pattern> hiddenNames;

  /** Throws {@link IllegalArgumentException} with a complaint such as "is empty". */
  Glob(String typed) {
    String text = typed.replaceFirst("^\\./", "/");
    names = Stream.of(text.split("/")).filter(name -> !name.isEmpty()).toList();
    if (typed.isBlank() || names.isEmpty() || names.contains(".")) {
      throw new IllegalArgumentException("names no file or folder");
    }
    if (names.contains("..")) {
      throw new IllegalArgumentException("leaves the folder");
    }
    if (text.startsWith("!")) {
      throw new IllegalArgumentException("begins with !, and patterns cannot be negated");
    }
    if (text.contains("\\")) {
      throw new IllegalArgumentException("holds a backslash");
    }
    boolean anchored = text.startsWith("/") || names.size() > 1;
    pattern = compile((anchored ? "" : "**/") + String.join("/", names));
    foldersOnly = text.endsWith("/");
    hiddenNames = names.stream().filter(name -> name.startsWith(".")).map(Glob::compile).toList();
  }

  boolean matchesFile(String path) {
    return !foldersOnly && pattern.matcher(path).matches();
  }

  boolean matchesFolder(String path) {
    return pattern.matcher(path).matches();
  }

  /** Whether this ends in {@code /**} and so matches all that the folder could hold. */
  boolean matchesAllUnder(String path) {
    return !foldersOnly
        && pattern.pattern().endsWith(".*")
        && pattern.matcher(path + "/").matches();
  }

  /** Whether the pattern matches this hidden name with an explicit leading dot. */
  boolean namesHidden(String name) {
    return hiddenNames.stream().anyMatch(hidden -> hidden.matcher(name).matches());
  }

  /** Whether the pattern contains this name literally, with no wildcard. */
  boolean spells(String name) {
    return names.stream().anyMatch(name::equalsIgnoreCase);
  }

  private static Pattern compile(String glob) {
    StringBuilder regex = new StringBuilder();
    int openBraces = 0;
    int at = 0;
    while (at < glob.length()) {
      int c = glob.codePointAt(at);
      int next = at + Character.charCount(c);
      if (glob.startsWith("**/", at)) {
        regex.append("(?:.*/)?");
        next = at + 3;
      } else if (glob.startsWith("**", at)) {
        regex.append(".*");
        next = at + 2;
      } else if (c == '*' || c == '?') {
        regex.append(c == '*' ? "[^/]*" : "[^/]");
      } else if (c == '[') {
        next = glob.indexOf(']', at + 2) + 1;
        if (next == 0) {
          throw new IllegalArgumentException("has a [ with no ]");
        }
        String set = glob.substring(at + 1, next - 1).replaceAll("[\\[\\]&]", "\\\\$0");
        regex.append("(?!/)[").append(set.replaceFirst("^!", "^")).append(']');
      } else if (c == '{') {
        openBraces++;
        regex.append("(?:");
      } else if (c == '}' && openBraces > 0) {
        openBraces--;
        regex.append(')');
      } else if (c == ',' && openBraces > 0) {
        regex.append('|');
      } else {
        regex.append(Pattern.quote(Character.toString(c)));
      }
      at = next;
    }
    try {
      return Pattern.compile(
          regex.toString(), Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL);
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException("has an unclosed { or a wrong [range]", e);
    }
  }
}
