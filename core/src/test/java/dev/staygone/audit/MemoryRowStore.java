package dev.staygone.audit;

import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Problem;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A foreign store that gives and removes single rows. */
final class MemoryRowStore implements ForeignStore {
  final Map<String, ForeignStore.Row> table = new TreeMap<>();
  boolean down;
  boolean refuses;
  int keys;

  void add(String id, String text) {
    add(id, text, "");
  }

  void add(String id, String text, String metadata) {
    table.put("r" + keys, new ForeignStore.Row("r" + keys++, id, text, metadata));
  }

  long count(String id) {
    return table.values().stream().filter(row -> id.equals(row.id())).count();
  }

  @Override
  public Optional<ForeignStore.Rows> rows() {
    return Optional.of(
        new ForeignStore.Rows() {
          @Override
          public void scan(Consumer<ForeignStore.Row> rows) {
            if (down) {
              throw Problem.failed("It is down.", "Wait.");
            }
            table.values().forEach(rows);
          }

          @Override
          public void remove(List<ForeignStore.Row> rows, Consumer<List<SavedRow>> save) {
            if (refuses) {
              throw Problem.failed("It refuses.", "Wait.");
            }
            save.accept(
                rows.stream()
                    .map(row -> new SavedRow(row.key(), row.id() + "|" + row.text()))
                    .toList());
            rows.forEach(row -> table.remove(row.key()));
          }

          @Override
          public void restore(List<SavedRow> rows) {
            rows.forEach(
                row ->
                    table.put(
                        row.key(),
                        new ForeignStore.Row(
                            row.key(),
                            row.data().split("\\|", 2)[0],
                            row.data().split("\\|", 2)[1],
                            "")));
          }
        });
  }

  @Override
  public void scan(Consumer<String> ids) {
    rows().orElseThrow().scan(row -> ids.accept(row.id()));
  }

  @Override
  public void remove(List<String> ids) {
    table.values().removeIf(row -> row.id() != null && ids.contains(row.id()));
  }
}
