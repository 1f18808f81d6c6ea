package dev.staygone.testkit;

import dev.staygone.spi.ForeignStore;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Someone else's store under test. It is shared: the configured filter admits some of its rows and
 * not others. It is written and read directly.
 */
public interface ForeignFixture extends AutoCloseable {
  /** Opens the store with its filter. The caller closes it. */
  ForeignStore open();

  /**
   * Adds one row for each ID, where null makes a row that has none.
   *
   * @param admitted whether the filter admits these rows
   */
  void add(boolean admitted, List<@Nullable String> ids);

  /** The ID of each row that the filter admits, or of each that it does not, in any order. */
  List<@Nullable String> ids(boolean admitted);

  /** Destroys the store, as someone who drops its table would. */
  void lose();

  boolean exists();

  @Override
  default void close() {}
}
