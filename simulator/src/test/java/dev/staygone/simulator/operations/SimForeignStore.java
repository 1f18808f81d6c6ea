package dev.staygone.simulator.operations;

import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Problem;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Someone else's store, whose removed rows keep their bytes until it is rewritten. */
final class SimForeignStore implements ForeignStore {
  static final String NAME = "theirs";
  static final String ADOPTED = "adopted";

  final Set<String> rows = new TreeSet<>();
  final Set<String> bytes = new TreeSet<>();
  boolean configured;
  boolean down;

  void index(String id) {
    rows.add(id);
    bytes.add(id);
  }

  @Override
  public void scan(Consumer<@Nullable String> ids) {
    if (down) {
      throw Problem.failed("The store is down.", "Run again.");
    }
    rows.forEach(ids);
  }

  @Override
  public void remove(List<String> ids) {
    ids.forEach(rows::remove);
  }

  @Override
  public ErasableCopy.ReadBack compact() {
    bytes.retainAll(rows);
    return ErasableCopy.ReadBack.clean(ErasableCopy.Check.BYTES, "Its bytes.", "");
  }
}
