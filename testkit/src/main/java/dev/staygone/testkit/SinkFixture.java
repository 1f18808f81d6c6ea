package dev.staygone.testkit;

import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import java.util.List;

/**
 * One store under test, which starts out missing. It reads the store directly, because a search
 * could hide what the store still holds.
 */
public interface SinkFixture extends AutoCloseable {
  /** Opens another sink on the same store, as a new process would. The caller closes it. */
  Sink open();

  /** Whether the sink claims to drop a change that is older than one it has seen. */
  boolean keepsFence();

  /** Every chunk that the store holds for this key, of whichever revision, in order. */
  List<String> chunks(Hash key);

  /** Every text value in the store's present rows, whatever its column, tombstones included. */
  List<String> values();

  /** Destroys the store, as someone who removes its folder or drops its table would. */
  void lose();

  @Override
  default void close() {}
}
