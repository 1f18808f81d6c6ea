package dev.staygone.testkit;

import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import dev.staygone.spi.VectorSpace;
import java.util.List;
import java.util.Optional;

/**
 * One store under test, which starts out missing. It reads the store directly, because a search
 * could hide what the store still holds.
 */
public interface SinkFixture extends AutoCloseable {
  /** The space for the {@code ConnectorContext} of a sink that takes vectors. */
  VectorSpace SPACE = new VectorSpace("test-model", 4);

  /** Opens another sink on the same store, as a new process would. The caller closes it. */
  Sink open();

  /** Whether the sink claims to drop a change that is older than one it has seen. */
  boolean keepsFence();

  /** Whether the sink marks its store, so as to notice a loss or another ledger. */
  default boolean keepsMark() {
    return true;
  }

  /** Whether the sink claims to store a record's fields and each chunk's place. */
  default boolean keepsFields() {
    return false;
  }

  /** Every chunk that the store holds for this key, of whichever revision, in order. */
  List<String> chunks(Hash key);

  /** Every text value in the store's present rows, whatever its column, tombstones included. */
  List<String> values();

  /** Destroys the store, as someone who removes its folder or drops its table would. */
  void lose();

  /** Makes a store that drops old values in the background, as Kafka does, do so soon. */
  default void hurry() {}

  /** The vector of each of {@link #chunks}. Override it if the sink takes vectors. */
  default List<float[]> vectors(Hash key) {
    return List.of();
  }

  /** Override it if the sink offers an inventory, which must notice this damage. */
  default Optional<Damage> damage() {
    return Optional.empty();
  }

  @Override
  default void close() {}

  /** What can happen to a store behind its sink's back. */
  interface Damage {
    /** Removes one chunk, counted from 0, and leaves the record's fence. */
    void dropChunk(Hash key, int position);

    /** Copies a record's chunks. The result puts them back, and leaves the fence as it then is. */
    Runnable backUp(Hash key);
  }
}
