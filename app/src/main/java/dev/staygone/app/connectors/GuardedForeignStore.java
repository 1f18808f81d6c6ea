package dev.staygone.app.connectors;

import dev.staygone.spi.Advice;
import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Sink;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds someone else's store to its contract, so that a short scan cannot pass for a clean one. */
record GuardedForeignStore(ConnectorGuard guard, ForeignStore store) implements ForeignStore {
  @Override
  public void scan(Consumer<@Nullable String> ids) {
    guard.runWith(call -> store.scan(id -> call.back(() -> ids.accept(id))));
  }

  @Override
  public void remove(List<String> ids) {
    guard.run(() -> store.remove(List.copyOf(ids)));
  }

  @Override
  public Optional<Rows> rows() {
    return guard.call(store::rows).map(rows -> new GuardedRows(guard, rows));
  }

  private record GuardedRows(ConnectorGuard guard, Rows rows) implements Rows {
    @Override
    public void scan(Consumer<Row> found) {
      guard.runWith(call -> rows.scan(row -> call.back(() -> found.accept(guard.present(row)))));
    }

    @Override
    public void remove(List<Row> doomed, Consumer<List<SavedRow>> save) {
      guard.runWith(
          call ->
              rows.remove(
                  List.copyOf(doomed),
                  saved -> call.back(() -> save.accept(guard.present(saved)))));
    }

    @Override
    public void restore(List<SavedRow> saved) {
      guard.run(() -> rows.restore(List.copyOf(saved)));
    }
  }

  @Override
  public void checkWritable() {
    guard.run(store::checkWritable);
  }

  @Override
  public List<Advice> warnings() {
    return guard.call(() -> List.copyOf(store.warnings()));
  }

  @Override
  public Optional<String> remnants() {
    return guard.call(store::remnants);
  }

  @Override
  public ErasableCopy.ReadBack compact() {
    return guard.call(store::compact);
  }

  @Override
  public Optional<Sink.Location> location() {
    return GuardedLocation.of(guard, store::location);
  }

  @Override
  public void close() {
    guard.close(store::close);
  }
}
