package dev.staygone.content;

import java.util.Locale;
import java.util.Set;

/** Names of files and elements. */
final class Names {
  private Names() {}

  static Set<String> of(String spaced) {
    return Set.of(spaced.split(" ", -1));
  }

  /** In lower case. It is the whole name where there is no dot. */
  static String extension(String fileName) {
    return fileName.substring(fileName.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
  }
}
