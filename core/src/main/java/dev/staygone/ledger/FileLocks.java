package dev.staygone.ledger;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Locks on empty files in one folder. */
final class FileLocks implements Locks {
  /** Closing any channel on a file drops this process's lock on it, so only a holder opens one. */
  private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

  private final Path folder;

  FileLocks(Path folder) {
    try {
      this.folder = LocalFiles.folder(folder).toRealPath();
    } catch (IOException e) {
      throw LocalFiles.failure(folder, e);
    }
  }

  @Override
  public Optional<Held> tryAcquire(String name) {
    Path file = folder.resolve(name);
    if (!HELD_HERE.add(file)) {
      return Optional.empty();
    }
    FileChannel channel = null;
    boolean locked = false;
    try {
      channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      locked = channel.tryLock() != null;
      FileChannel held = channel;
      return locked ? Optional.of(() -> release(file, held)) : Optional.empty();
    } catch (IOException e) {
      throw LocalFiles.failure(file, e);
    } finally {
      if (!locked) {
        release(file, channel);
      }
    }
  }

  private static void release(Path file, @Nullable FileChannel channel) {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException e) {
      throw LocalFiles.failure(file, e);
    } finally {
      HELD_HERE.remove(file);
    }
  }
}
