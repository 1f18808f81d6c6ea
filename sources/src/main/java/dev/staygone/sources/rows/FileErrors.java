package dev.staygone.sources.rows;

import dev.staygone.spi.Problem;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.Locale;

/** The messages for failures to read a file. */
public final class FileErrors {
  private FileErrors() {}

  public static Problem changed(Path file) {
    return Problem.failed(
        file + " changed while it was being read.",
        "Run the command again. Write the file under another name, and rename it once it is whole.");
  }

  /** Gives the cause without the file's path, which may be a record's ID. */
  public static String describe(IOException error) {
    if (error instanceof NoSuchFileException) {
      return "it does not exist";
    }
    if (error instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (error instanceof NotDirectoryException) {
      return "it is not a folder";
    }
    String reason =
        error instanceof FileSystemException named ? named.getReason() : error.getMessage();
    return reason == null ? "an input or output error" : reason.toLowerCase(Locale.ROOT);
  }
}
