package dev.staygone.spi;

import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The records that a search may return. An index uses it only to skip the others early, since the
 * engine checks each match again.
 *
 * @param principals who is asking, or null if readers are not checked. With none, only what
 *     everyone may read passes.
 * @param sources every name that the chosen sources have had, or none for all sources
 * @param fields a record must have, for each of these fields, exactly one of its values
 */
public record SearchFilter(
    @Nullable Set<String> principals, Set<String> sources, Map<String, Set<String>> fields) {
  public static final SearchFilter NONE = new SearchFilter(null, Set.of(), Map.of());
}
