package dev.staygone.sources.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.staygone.sources.paths.PathScope;
import dev.staygone.sources.rows.FileErrors;
import dev.staygone.spi.Problem;
import dev.staygone.spi.SkipReason;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Visits what is in the folders that are in scope. It follows no link, so it cannot loop. */
final class FolderWalk extends SimpleFileVisitor<Path> {
  private final FolderRoot root;
  private final PathScope scope;
  private final Entry start;
  private final Visitor visitor;

  /** Something in the folder. Its name differs from its real path if a link led to it. */
  record Entry(Path name, Path real) {}

  /** Receives what the walk finds. */
  interface Visitor {
    default void file(Entry file) throws IOException {}

    default void link(Entry link) {}

    default void skipped(String id, SkipReason reason) {}

    default void unreadable(String idPrefix, Problem why) {}
  }

  private FolderWalk(FolderRoot root, PathScope scope, Entry start, Visitor visitor) {
    this.root = root;
    this.scope = scope;
    this.start = start;
    this.visitor = visitor;
  }

  /** Walks a folder, or visits one file. */
  static void from(Entry start, FolderRoot root, PathScope scope, Visitor visitor)
      throws IOException {
    Files.walkFileTree(start.real(), new FolderWalk(root, scope, start, visitor));
  }

  @Override
  public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes)
      throws IOException {
    if (isSkipped(folder)) {
      return FileVisitResult.SKIP_SUBTREE;
    }
    try {
      // A folder without execute permission can be listed, but every entry in it would then fail.
      Files.readAttributes(folder.resolve("."), BasicFileAttributes.class);
      return FileVisitResult.CONTINUE;
    } catch (IOException e) {
      visitFileFailed(folder, e);
      return FileVisitResult.SKIP_SUBTREE;
    }
  }

  @Override
  public FileVisitResult postVisitDirectory(Path folder, @Nullable IOException error)
      throws IOException {
    return error == null ? FileVisitResult.CONTINUE : visitFileFailed(folder, error);
  }

  @Override
  public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
    Entry entry = new Entry(nameOf(file), file);
    if (attributes.isSymbolicLink()) {
      visitor.link(entry);
    } else if (!attributes.isRegularFile()) {
      visitor.skipped(root.id(entry.name()), SkipReason.SYSTEM);
    } else {
      try {
        visitor.file(entry);
      } catch (IOException e) {
        return visitFileFailed(file, e);
      }
    }
    return FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult visitFileFailed(Path path, IOException error) throws IOException {
    // A path that vanished during the walk is not listed. A probe decides whether it is gone.
    if (error instanceof NoSuchFileException || isSkipped(path)) {
      return FileVisitResult.CONTINUE;
    }
    if (path.equals(root.path())) {
      throw error;
    }
    boolean isFolder = Files.isDirectory(path, NOFOLLOW_LINKS);
    // Only a folder is named, since a file's path is a record's ID.
    String what = isFolder ? "The folder " + path : "Something in " + path.getParent();
    visitor.unreadable(
        root.id(nameOf(path)) + (isFolder ? "/" : ""),
        Problem.failed(
            what + " cannot be read: " + FileErrors.describe(error) + ". The rest was listed.",
            "Make it readable, or add it to exclude."));
    return FileVisitResult.CONTINUE;
  }

  private Path nameOf(Path real) {
    return start.name().equals(start.real())
        ? real
        : start.name().resolve(start.real().relativize(real));
  }

  /** Reports a folder that is out of scope. */
  private boolean isSkipped(Path folder) {
    if (folder.equals(root.path())) {
      return false;
    }
    Path name = nameOf(folder);
    Optional<SkipReason> skip =
        root.isOwnData(folder)
            ? Optional.of(SkipReason.OWN_FILE)
            : scope.skipsFolder(root.relative(name));
    skip.ifPresent(reason -> visitor.skipped(root.id(name) + "/", reason));
    return skip.isPresent();
  }
}
