package dev.staygone.storage;

import static java.util.Objects.requireNonNull;

import dev.staygone.spi.Problem;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;

/** Files under the data folder. They hold content and keys, so only their owner may read them. */
public final class LocalFiles {
  private LocalFiles() {}

  public static Path folder(Path folder) {
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder, permissions(folder, "rwx------"));
      }
      return folder;
    } catch (IOException e) {
      throw failure(folder, e);
    }
  }

  /** Writes a file that is either whole and on disk, or absent. */
  public static void writePrivately(Path file, String text) {
    Path parent = folder(requireNonNull(file.toAbsolutePath().getParent()));
    Path draft = parent.resolve(file.getFileName() + ".new");
    try {
      Files.deleteIfExists(draft);
      Files.createFile(draft, permissions(draft, "rw-------"));
      Files.writeString(draft, text);
      publish(draft, file);
    } catch (IOException e) {
      throw failure(file, e);
    }
  }

  /** Renames a finished temporary file to its final name, atomically and durably. */
  public static void publish(Path draft, Path file) throws IOException {
    flush(draft);
    rename(draft, file);
  }

  public static void flush(Path file) throws IOException {
    try (FileChannel bytes = FileChannel.open(file, StandardOpenOption.WRITE)) {
      bytes.force(true);
    }
  }

  public static void rename(Path draft, Path file) throws IOException {
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    if (isPosix(file)) {
      try (FileChannel entries =
          FileChannel.open(requireNonNull(file.toAbsolutePath().getParent()))) {
        entries.force(true);
      }
    }
  }

  public static Path realPath(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      throw failure(path, e);
    }
  }

  /** Returns whether the file was there. */
  public static boolean remove(Path file) {
    try {
      return Files.deleteIfExists(file);
    } catch (IOException e) {
      throw failure(file, e);
    }
  }

  public static Problem failure(Path path, IOException e) {
    if (Thread.currentThread().isInterrupted()) {
      return Problem.interrupted();
    }
    String why = e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
    return Problem.failed(
        "Could not use " + path + ": " + why + ".",
        "Check that its disk has room and that this user may write there, then run again.",
        e);
  }

  private static FileAttribute<?>[] permissions(Path path, String bits) {
    return isPosix(path)
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(bits))
        }
        : new FileAttribute<?>[0];
  }

  private static boolean isPosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }
}
