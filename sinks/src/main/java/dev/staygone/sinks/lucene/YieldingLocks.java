package dev.staygone.sinks.lucene;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FilterDirectory;
import org.apache.lucene.store.Lock;
import org.apache.lucene.store.LockObtainFailedException;
import org.apache.lucene.store.SleepingLockWrapper;

/**
 * Locks that are held for work which can be put off, such as a merge. Whoever waits for one, in any
 * process, leaves a file that asks its holder to stop.
 */
final class YieldingLocks {
  static final Duration CHECK_EVERY = Duration.ofMillis(20);
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(3);

  private final Path folder;

  YieldingLocks(Path folder) {
    this.folder = folder;
  }

  /** A view whose {@code obtainLock} asks the holder to stop, and waits until it has. */
  Directory asking(Directory directory) {
    Directory asking =
        new FilterDirectory(directory) {
          @Override
          public Lock obtainLock(String name) throws IOException {
            try {
              Lock lock = super.obtainLock(name);
              takeRequest(name);
              return lock;
            } catch (LockObtainFailedException held) {
              ask(name, held);
              throw held;
            }
          }
        };
    return new SleepingLockWrapper(asking, LONGEST_WAIT.toMillis(), CHECK_EVERY.toMillis());
  }

  /** Whether someone has asked. A request counts once, since whoever left it may be dead. */
  boolean takeRequest(String lock) {
    return request(lock).toFile().delete();
  }

  private void ask(String lock, LockObtainFailedException held) {
    try {
      Files.write(request(lock), new byte[0]);
    } catch (IOException e) {
      // On a full disk, the holder's work soon fails by itself.
      held.addSuppressed(e);
    }
  }

  private Path request(String lock) {
    return folder.resolve(lock + ".wanted");
  }
}
