package dev.staygone.app.console;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One page of a list.
 *
 * @param next the address of the page after, or null on the last
 */
public record PageOfRows<T>(List<T> items, @Nullable String next) {
  static final int SIZE = 50;

  static <T> PageOfRows<T> of(Stream<T> all, Function<T, String> addressAfter) {
    List<T> items = all.limit(SIZE + 1).toList();
    return items.size() > SIZE
        ? new PageOfRows<>(items.subList(0, SIZE), addressAfter.apply(items.get(SIZE - 1)))
        : new PageOfRows<>(items, null);
  }
}
