package dev.staygone.app.operations;

import dev.staygone.storage.LocalFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A private folder that is removed when it is closed, or when the process is told to stop. */
final class TemporaryFolder implements AutoCloseable {
  private final Path path;
  private final Thread onSignal = new Thread(this::remove);

  TemporaryFolder() {
    try {
      path = Files.createTempDirectory("staygone-audit-");
    } catch (IOException e) {
      throw LocalFiles.failure(Path.of(System.getProperty("java.io.tmpdir")), e);
    }
    Runtime.getRuntime().addShutdownHook(onSignal);
  }

  Path path() {
    return path;
  }

  @Override
  public void close() {
    remove();
    try {
      Runtime.getRuntime().removeShutdownHook(onSignal);
    } catch (IllegalStateException stopping) {
      remove();
    }
  }

  /** It tries again, since after a signal the audit goes on making files. */
  private void remove() {
    for (int tries = 0; tries < 20 && Files.exists(path); tries++) {
      removeTree(path.toFile());
    }
  }

  private static boolean removeTree(File file) {
    Stream.ofNullable(file.listFiles()).flatMap(Stream::of).forEach(TemporaryFolder::removeTree);
    return file.delete();
  }
}
