package dev.staygone.audit;

import dev.staygone.spi.Ids;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * How another pipeline spells a source's IDs in its store.
 *
 * @param prefixes what a stored ID has before the source's own. The longest that fits is removed.
 */
public record StoredIdFormat(List<String> prefixes) {
  public static final StoredIdFormat EXACT = withPrefix("");

  public static StoredIdFormat withPrefix(String prefix) {
    return new StoredIdFormat(List.of(prefix));
  }

  /** The source's ID for a stored one, unless that is not in this format. */
  public Optional<String> sourceId(String stored) {
    return prefixes.stream()
        .filter(stored::startsWith)
        .max(Comparator.comparingInt(String::length))
        .map(prefix -> stored.substring(prefix.length()))
        .filter(id -> Ids.flaw(id) == null);
  }
}
