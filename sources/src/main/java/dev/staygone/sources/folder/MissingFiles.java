package dev.staygone.sources.folder;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Distinguishes a file that is gone from one that is only out of scope. It follows links, as
 * another indexer of the folder would have, and opens no file.
 */
final class MissingFiles {
  private MissingFiles() {}

  /** Whether the file is certainly missing. Any doubt gives false. */
  static boolean isProven(Path file) {
    Path above = file.getParent();
    if (above == null) {
      return false;
    }
    if (Files.isSymbolicLink(file)) {
      return Files.notExists(file) && leadsIntoAFolder(file);
    }
    if (Files.isDirectory(above)) {
      return Files.notExists(file) && Files.isReadable(above);
    }
    // A broken link to a folder may point to a disk that is not mounted.
    return !Files.isSymbolicLink(above) && isProven(above);
  }

  private static boolean leadsIntoAFolder(Path link) {
    try {
      return Files.isDirectory(
          link.resolveSibling(Files.readSymbolicLink(link)).resolveSibling("."));
    } catch (IOException e) {
      return false;
    }
  }
}
