package dev.staygone.spi;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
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
 * @param fields a record must have, for each of these lower-case names, one of its values among its
 *     {@link #valuesOf}
 */
public record SearchFilter(
    @Nullable Set<String> principals, Set<String> sources, Map<String, Set<String>> fields) {
  public static final SearchFilter NONE = new SearchFilter(null, Set.of(), Map.of());

  /**
   * What a filter can ask of a record with these fields, by lower-case name: each field's whole
   * value and, if that is a JSON array, each of its elements.
   */
  public static Map<String, Set<String>> valuesOf(Map<String, String> fields) {
    Map<String, Set<String>> values = new HashMap<>();
    fields.forEach(
        (name, value) -> {
          Set<String> own =
              values.computeIfAbsent(name.toLowerCase(Locale.ROOT), unused -> new HashSet<>());
          own.add(value);
          own.addAll(ListValue.elementsOf(value));
        });
    return values;
  }
}
