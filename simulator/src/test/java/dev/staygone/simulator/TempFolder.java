package dev.staygone.simulator;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A temporary folder that is deleted when it is closed. */
public final class TempFolder implements AutoCloseable {
  /** Listings are forced to disk at each checkpoint, which costs nothing here. */
  private static final Path MEMORY = Path.of("/dev/shm");

  private final Path path;

  public TempFolder() {
    try {
      path =
          Files.isWritable(MEMORY)
              ? Files.createTempDirectory(MEMORY, "staygone-sim")
              : Files.createTempDirectory("staygone-sim");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Path path() {
    return path;
  }

  @Override
  public void close() {
    try (Stream<Path> files = Files.walk(path)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
