package dev.staygone.spi;

import java.util.List;
import java.util.Optional;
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

  /**
   * Gets rid of the bytes of removed rows, as far as that is safe in someone else's store. Only a
   * fix that removed an erased record calls it.
   *
   * @return what a receipt may say about the bytes beneath the rows
   * @throws Problem for an outage
   */
  default ErasableCopy.ReadBack compact() {
    return notRewritten("");
  }

  /** What {@link #compact} returns if it leaves the files alone. */
  static ErasableCopy.ReadBack notRewritten(String advice) {
    return ErasableCopy.ReadBack.clean(
        ErasableCopy.Check.QUERY,
        "A fix removed their rows.",
        ("The bytes of those rows in its files, which were not rewritten. " + advice).strip());
  }

  /**
   * Present when the settings say where the store is. Without it, the sink's name stands for that.
   */
  default Optional<Sink.Location> location() {
    return Optional.empty();
  }

  @Override
  default void close() {}
}
