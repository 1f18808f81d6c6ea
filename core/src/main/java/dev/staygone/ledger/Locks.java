package dev.staygone.ledger;

import dev.staygone.spi.Problem;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Named locks, held against all other threads and processes. The system releases a dead process's
 * locks at once, so no one waits out a lease. They are not reentrant.
 */
public interface Locks {
  Optional<Held> tryAcquire(String name);

  /** Polls, because the kernel takes two threads that block on file locks for a deadlock. */
  default Held acquire(String name) {
    while (true) {
      Optional<Held> held = tryAcquire(name);
      if (held.isPresent()) {
        return held.get();
      }
      try {
        Thread.sleep(10);
      } catch (InterruptedException e) {
        throw Problem.interrupted();
      }
    }
  }

  default <T> T holding(String name, Supplier<T> work) {
    try (Held unused = acquire(name)) {
      return work.get();
    }
  }

  /** How often this process has lost locks that were leased to it, as after it stalled. */
  default long losses() {
    return 0;
  }

  /** A lock, until it is closed. */
  interface Held extends AutoCloseable {
    @Override
    void close();
  }
}
