package dev.staygone.sources.folder;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Which relative paths are mirrored. The listing and the probe both ask here, so they agree. */
record Scope(List<Glob> include, List<Glob> exclude) {
  private static final Pattern DOCUMENT =
      Pattern.compile(
          ".*\\.(txt|text|md|markdown|mdx|rst|adoc|asciidoc|org|html?|xhtml|pdf|docx?)"
              + "|readme|licen[cs]e|copying|copyright|notice|changelog",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  /** Whether to look inside a folder whose parent was entered. */
  boolean enters(String folder) {
    return visible(name(folder))
        && exclude.stream()
            .noneMatch(glob -> glob.matchesFolder(folder) || glob.matchesAllUnder(folder));
  }

  /** Whether to take a file whose folder was entered. */
  boolean takes(String file) {
    String name = name(file);
    if (!visible(name) || exclude.stream().anyMatch(glob -> glob.matchesFile(file))) {
      return false;
    }
    return include.stream().anyMatch(glob -> glob.matchesFile(file))
        || (DOCUMENT.matcher(name).matches() && inIncludedFolder(file));
  }

  /** Whether a walk from the root would take this file. */
  boolean reaches(String file) {
    return takes(file) && folders(file).allMatch(this::enters);
  }

  static String name(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  private boolean inIncludedFolder(String file) {
    return include.isEmpty()
        || folders(file).anyMatch(path -> include.stream().anyMatch(it -> it.matchesFolder(path)));
  }

  private boolean visible(String name) {
    if (name.startsWith(".")) {
      return include.stream().anyMatch(glob -> glob.namesHidden(name));
    }
    // Word keeps a lock file of this name beside each open document.
    return !name.startsWith("~$");
  }

  private static Stream<String> folders(String file) {
    return IntStream.range(0, file.length())
        .filter(at -> file.charAt(at) == '/')
        .mapToObj(at -> file.substring(0, at));
  }
}
