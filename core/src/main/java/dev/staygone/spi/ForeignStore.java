package dev.staygone.spi;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Someone else's store, which we only audit. Its configured filter limits both methods. */
public interface ForeignStore extends AutoCloseable {
  /**
   * Gives each row's ID exactly as it is stored, or null for a row that has none. IDs may repeat.
   * It changes nothing, creates nothing, and holds only a page in memory.
   *
   * @throws Problem if any part could not be read
   */
  void scan(Consumer<@Nullable String> ids);

  /**
   * Removes every row whose ID is exactly one of these, of which there are at most 1,000.
   *
   * @throws Problem unless none of them can be read afterwards
   */
  void remove(List<String> ids);

  @Override
  default void close() {}
}
