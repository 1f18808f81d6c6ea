package dev.staygone.sources.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.staygone.sources.paths.Scope;
import dev.staygone.sources.rows.FileStamp;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.function.BiConsumer;

/**
 * Visits the regular files in scope. It follows no link, so it neither loops nor leaves the root.
 */
final class Walk extends SimpleFileVisitor<Path> {
  private final Root root;
  private final Scope scope;
  private final BiConsumer<String, FileStamp> files;

  Walk(Root root, Scope scope, BiConsumer<String, FileStamp> files) {
    this.root = root;
    this.scope = scope;
    this.files = files;
  }

  @Override
  public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
    return enters(folder) ? FileVisitResult.CONTINUE : FileVisitResult.SKIP_SUBTREE;
  }

  @Override
  public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
    if (attributes.isRegularFile() && scope.takes(root.relative(file))) {
      try {
        files.accept(root.id(file), FileStamp.of(file, NOFOLLOW_LINKS));
      } catch (IOException e) {
        return visitFileFailed(file, e);
      }
    }
    return FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult visitFileFailed(Path path, IOException error) throws IOException {
    // What vanished during the walk is simply not listed. A probe has the last word on it.
    if (error instanceof NoSuchFileException || !enters(path)) {
      return FileVisitResult.CONTINUE;
    }
    throw error;
  }

  private boolean enters(Path folder) {
    return folder.equals(root.path())
        || (!root.isOwnData(folder) && scope.enters(root.relative(folder)));
  }
}
