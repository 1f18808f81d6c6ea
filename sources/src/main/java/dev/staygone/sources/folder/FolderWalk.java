package dev.staygone.sources.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.staygone.sources.paths.PathScope;
import dev.staygone.sources.rows.FileErrors;
import dev.staygone.sources.rows.FileStamp;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Source;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import org.jspecify.annotations.Nullable;

/**
 * Visits the regular files in scope. It follows no link, so it neither loops nor leaves the root.
 */
final class FolderWalk extends SimpleFileVisitor<Path> {
  private final FolderRoot root;
  private final PathScope scope;
  private final FileReads reads;
  private final Source.Listing listing;

  FolderWalk(FolderRoot root, PathScope scope, FileReads reads, Source.Listing listing) {
    this.root = root;
    this.scope = scope;
    this.reads = reads;
    this.listing = listing;
  }

  @Override
  public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes)
      throws IOException {
    if (!enters(folder)) {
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
    if (attributes.isRegularFile() && scope.includesFile(root.relative(file))) {
      try {
        listing.add(root.id(file), reads.version(FileStamp.of(file, NOFOLLOW_LINKS)));
      } catch (IOException e) {
        return visitFileFailed(file, e);
      }
    }
    return FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult visitFileFailed(Path path, IOException error) throws IOException {
    // A path that vanished during the walk is not listed. A probe decides whether it is gone.
    if (error instanceof NoSuchFileException || !enters(path)) {
      return FileVisitResult.CONTINUE;
    }
    if (path.equals(root.path())) {
      throw error;
    }
    boolean isFolder = Files.isDirectory(path, NOFOLLOW_LINKS);
    // Only a folder is named, since a file's path is a record's ID.
    String what = isFolder ? "The folder " + path : "Something in " + path.getParent();
    listing.unreadable(
        root.id(path) + (isFolder ? "/" : ""),
        Problem.failed(
            what + " cannot be read: " + FileErrors.describe(error) + ". The rest was listed.",
            "Make it readable, or add it to exclude."));
    return FileVisitResult.CONTINUE;
  }

  private boolean enters(Path folder) {
    return folder.equals(root.path())
        || (!root.isOwnData(folder) && scope.enters(root.relative(folder)));
  }
}
