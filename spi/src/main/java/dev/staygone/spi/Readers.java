package dev.staygone.spi;

import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Who may read a record.
 *
 * @param principals exactly these, sorted and without repeats; null where everyone may
 */
public record Readers(@Nullable List<String> principals) {
  public static final Readers EVERYONE = new Readers(null);
  public static final Readers NO_ONE = new Readers(List.of());

  public Readers {
    principals = principals == null ? null : principals.stream().distinct().sorted().toList();
  }

  public static Readers only(String... principals) {
    return new Readers(List.of(principals));
  }

  public boolean admitsAny(Collection<String> asking) {
    return principals == null || !Collections.disjoint(principals, asking);
  }

  /** Those whom both admit. */
  public Readers intersect(Readers other) {
    if (principals == null || other.principals == null) {
      return principals == null ? other : this;
    }
    Set<String> theirs = new HashSet<>(other.principals);
    return new Readers(principals.stream().filter(theirs::contains).toList());
  }
}
