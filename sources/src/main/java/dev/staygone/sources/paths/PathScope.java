package dev.staygone.sources.paths;

import dev.staygone.spi.Option;
import dev.staygone.spi.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Which relative paths are synced. The listing and the probe both use it, so they agree. */
public final class PathScope {
  public static final Option<List<String>> INCLUDE =
      Option.texts("include", "Patterns of the files or folders to mirror.")
          .whenAbsent("every document");
  public static final Option<List<String>> EXCLUDE =
      Option.texts("exclude", "Patterns to leave out. They outrank `include`.");

  private static final Pattern DOCUMENT =
      Pattern.compile(
          ".*\\.(txt|text|md|markdown|mdx|rst|adoc|asciidoc|org|html?|xhtml|pdf|docx?)"
              + "|readme|licen[cs]e|copying|copyright|notice|changelog",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  private final List<Glob> include;
  private final List<Glob> exclude;

  /** Reads {@code include} and {@code exclude}. */
  public PathScope(Settings settings) {
    include = globs(settings, INCLUDE.name());
    exclude = globs(settings, EXCLUDE.name());
  }

  private static List<Glob> globs(Settings settings, String key) {
    List<Glob> globs = new ArrayList<>();
    for (String pattern : settings.texts(key)) {
      try {
        globs.add(new Glob(pattern));
      } catch (IllegalArgumentException e) {
        throw settings.wrong(
            key,
            "has a pattern (number " + (globs.size() + 1) + ") that " + e.getMessage(),
            "Write paths from the source's folder, as in "
                + key
                + ": [drafts, \"guides/**/*.md\"]");
      }
    }
    return List.copyOf(globs);
  }

  /** Whether to descend into a folder, given that its parent is in scope. */
  public boolean enters(String folder) {
    String name = name(folder);
    return visible(name)
        && (!SystemFolders.matches(folder) || include.stream().anyMatch(glob -> glob.spells(name)))
        && exclude.stream()
            .noneMatch(glob -> glob.matchesFolder(folder) || glob.matchesAllUnder(folder));
  }

  /** Whether a file is in scope, given that its folder is. */
  public boolean includesFile(String file) {
    String name = name(file);
    if (!visible(name) || exclude.stream().anyMatch(glob -> glob.matchesFile(file))) {
      return false;
    }
    return include.stream().anyMatch(glob -> glob.matchesFile(file))
        || (DOCUMENT.matcher(name).matches() && inIncludedFolder(file));
  }

  /** Whether a file and every folder above it are in scope. */
  public boolean includes(String file) {
    return includesFile(file) && folders(file).allMatch(this::enters);
  }

  public static String name(String path) {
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
