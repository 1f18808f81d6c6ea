package dev.staygone.audit;

import dev.staygone.registry.RegisteredSource;
import dev.staygone.storage.LocalFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import java.util.function.Consumer;

/** A source's folder on this machine, with all that is in it, whatever the source's filters. */
public record SourceFolder(Path root) {
  /** Nothing unless the source is a local folder. */
  public static Optional<SourceFolder> of(RegisteredSource registered) {
    if (!(registered instanceof RegisteredSource.Pulled pulled)
        || !pulled.pull().source().isLocal()) {
      return Optional.empty();
    }
    return directory(Path.of(""), pulled.pull().source().identity().location())
        .map(SourceFolder::new);
  }

  boolean hasSubfolder(String name) {
    return !name.matches("\\.*") && directory(root, name).isPresent();
  }

  public boolean hasFile(String name) {
    try {
      return Files.isRegularFile(root.resolve(name));
    } catch (InvalidPathException noPath) {
      return false;
    }
  }

  private static Optional<Path> directory(Path parent, String name) {
    try {
      return Optional.of(parent.resolve(name)).filter(Files::isDirectory);
    } catch (InvalidPathException noPath) {
      return Optional.empty();
    }
  }

  /**
   * Passes on each subfolder, as its files' IDs begin, and the name of each file in a subfolder.
   * Hidden folders are left out, since they hold trash and histories.
   */
  public void walk(Consumer<String> folders, Consumer<String> nestedNames) {
    try {
      Path start = root.toRealPath();
      Files.walkFileTree(
          start,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
              if (!folder.equals(start)) {
                if (String.valueOf(folder.getFileName()).startsWith(".")) {
                  return FileVisitResult.SKIP_SUBTREE;
                }
                folders.accept(
                    start.relativize(folder).toString().replace(File.separatorChar, '/') + "/");
              }
              return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
              if (!start.equals(file.getParent())) {
                nestedNames.accept(String.valueOf(file.getFileName()));
              }
              return FileVisitResult.CONTINUE;
            }

            /** The source's own listing reports what cannot be read. */
            @Override
            public FileVisitResult visitFileFailed(Path file, IOException why) {
              return FileVisitResult.CONTINUE;
            }
          });
    } catch (IOException e) {
      throw LocalFiles.failure(root, e);
    }
  }
}
