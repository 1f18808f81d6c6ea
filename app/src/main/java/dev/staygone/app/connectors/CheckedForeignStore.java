package dev.staygone.app.connectors;

import dev.staygone.spi.Advice;
import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.PostgresTable;
import dev.staygone.spi.Sink;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds someone else's store to its contract, so that a short scan cannot pass for a clean one. */
record CheckedForeignStore(ConnectorCalls calls, ForeignStore store) implements ForeignStore {
  @Override
  public void scan(Consumer<@Nullable String> ids) {
    calls.runWith(call -> store.scan(id -> call.back(() -> ids.accept(id))));
  }

  @Override
  public void remove(List<String> ids) {
    calls.run(() -> store.remove(List.copyOf(ids)));
  }

  @Override
  public Optional<Rows> rows() {
    return calls.call(store::rows).map(rows -> new CheckedRows(calls, rows));
  }

  private record CheckedRows(ConnectorCalls calls, Rows rows) implements Rows {
    @Override
    public void scan(Consumer<Row> found) {
      calls.runWith(call -> rows.scan(row -> call.back(() -> found.accept(calls.present(row)))));
    }

    @Override
    public void remove(List<Row> doomed, Consumer<List<SavedRow>> save) {
      calls.runWith(
          call ->
              rows.remove(
                  List.copyOf(doomed),
                  saved -> call.back(() -> save.accept(calls.present(saved)))));
    }

    @Override
    public void restore(List<SavedRow> saved) {
      calls.run(() -> rows.restore(List.copyOf(saved)));
    }
  }

  @Override
  public void checkWritable() {
    calls.run(store::checkWritable);
  }

  @Override
  public List<Advice> warnings() {
    return calls.call(() -> List.copyOf(store.warnings()));
  }

  @Override
  public Optional<String> remnants() {
    return calls.call(store::remnants);
  }

  @Override
  public ErasableCopy.ReadBack compact() {
    return calls.call(store::compact);
  }

  @Override
  public Optional<Sink.Location> location() {
    return CheckedLocation.of(calls, store::location);
  }

  @Override
  public Optional<PostgresTable> postgresTable() {
    return calls.describe(store::postgresTable, Optional.empty());
  }

  @Override
  public void close() {
    calls.close(store::close);
  }
}
