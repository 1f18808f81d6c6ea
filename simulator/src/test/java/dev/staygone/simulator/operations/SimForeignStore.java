package dev.staygone.simulator.operations;

import static java.util.Objects.requireNonNull;

import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Problem;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Someone else's store, with a row for each record. Removed rows keep their bytes until it is
 * rewritten.
 */
final class SimForeignStore implements ForeignStore {
  static final String NAME = "theirs";
  static final String ADOPTED = "adopted";

  /** The text of each ID's row. */
  final Map<String, String> rows = new TreeMap<>();

  final Set<String> bytes = new TreeSet<>();
  boolean configured;
  boolean down;

  private final @Nullable Consumer<ForeignStore.Row> checkRemoval;

  /** A store that gives only its IDs. */
  SimForeignStore() {
    this.checkRemoval = null;
  }

  /** A store that gives its text too, and shows each row that a fix removes. */
  SimForeignStore(Consumer<ForeignStore.Row> checkRemoval) {
    this.checkRemoval = checkRemoval;
  }

  void index(String id, String text) {
    rows.put(id, text);
    bytes.add(id);
  }

  @Override
  public void scan(Consumer<@Nullable String> ids) {
    if (down) {
      throw Problem.failed("The store is down.", "Run again.");
    }
    rows.keySet().forEach(ids);
  }

  @Override
  public void remove(List<String> ids) {
    ids.forEach(rows::remove);
  }

  @Override
  public ErasableCopy.ReadBack compact() {
    bytes.retainAll(rows.keySet());
    return ErasableCopy.ReadBack.clean(ErasableCopy.Check.BYTES, "Its bytes.", "");
  }

  @Override
  public Optional<ForeignStore.Rows> rows() {
    return Optional.ofNullable(checkRemoval).map(TextRows::new);
  }

  private final class TextRows implements ForeignStore.Rows {
    private final Consumer<ForeignStore.Row> check;

    TextRows(Consumer<ForeignStore.Row> check) {
      this.check = check;
    }

    @Override
    public void scan(Consumer<ForeignStore.Row> each) {
      SimForeignStore.this.scan(
          id -> each.accept(new ForeignStore.Row(requireNonNull(id), id, rows.get(id), "")));
    }

    @Override
    public void remove(List<ForeignStore.Row> doomed, Consumer<List<ForeignStore.SavedRow>> save) {
      for (ForeignStore.Row row : doomed) {
        String text = requireNonNull(row.text());
        if (text.equals(rows.get(row.key()))) {
          check.accept(row);
          save.accept(List.of(new ForeignStore.SavedRow(row.key(), text)));
          rows.remove(row.key());
        }
      }
    }

    @Override
    public void restore(List<ForeignStore.SavedRow> saved) {
      saved.stream()
          .filter(row -> !rows.containsKey(row.key()))
          .forEach(row -> index(row.key(), row.data()));
    }
  }
}
