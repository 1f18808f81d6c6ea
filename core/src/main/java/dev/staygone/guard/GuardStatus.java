package dev.staygone.guard;

import dev.staygone.spi.Advice;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One guard, as its database has it now.
 *
 * @param sink null for a guard on the source's own table
 * @param table null if it is gone
 * @param held the rows that wait in the guard
 * @param orphans null unless the guard knows parents
 * @param fault why it does not judge every writer
 */
public record GuardStatus(
    String source,
    @Nullable String sink,
    @Nullable String table,
    State state,
    long witnesses,
    long held,
    @Nullable Orphans orphans,
    @Nullable Advice fault,
    List<Advice> warnings) {
  /** What a guard does. */
  public enum State {
    ENFORCING,
    OBSERVING,
    BROKEN,
    NOT_INSTALLED
  }

  /** The rows whose parent was deleted and not read since, with the first IDs among them. */
  public record Orphans(long count, List<String> ids) {}

  public boolean needsPerson() {
    return fault != null;
  }
}
