package dev.staygone.sinks.chroma;

import dev.staygone.spi.Sink;
import dev.staygone.spi.VectorSpace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Writes changes behind the fence, without a conditional write.
 *
 * <p>A writer adds its fence before it looks for older rows to delete, and reads the fences again
 * after it has added its own rows. So of two that overlap, either the later one finds the earlier
 * one's rows, or the earlier one finds the later fence and takes its rows back. Neither deletes a
 * row that has a higher fence than its own.
 */
record ChromaWrites(SinkCollections store, VectorSpace space) {
  void apply(List<Sink.Change> changes) {
    // Removals go first, so that a chunk which the server refuses cannot hold them up.
    for (boolean removals : List.of(true, false)) {
      ChromaCollection.batches(
              changes.stream()
                  .filter(change -> (change instanceof Sink.Remove) == removals)
                  .toList())
          .forEach(this::write);
    }
  }

  private void write(List<Sink.Change> changes) {
    Map<String, List<ChromaRow>> fences = rowsOf(store.fences(), changes);
    List<Sink.Change> current =
        changes.stream().filter(change -> !isOvertaken(change, fences)).toList();
    raiseFences(current, fences);
    replaceChunks(current);
    Map<String, List<ChromaRow>> later = rowsOf(store.fences(), current);
    // Those that were overtaken from the start may have left rows in an attempt that failed.
    List<Sink.Change> overtaken =
        changes.stream()
            .filter(change -> isOvertaken(change, fences) || isOvertaken(change, later))
            .toList();
    for (ChromaCollection collection : List.of(store.chunks(), store.fences())) {
      collection.delete(notLater(overtaken, rowsOf(collection, overtaken)));
    }
  }

  private void raiseFences(List<Sink.Change> changes, Map<String, List<ChromaRow>> fences) {
    Set<String> old = new LinkedHashSet<>(notLater(changes, fences));
    List<WholeRow> missing = new ArrayList<>();
    for (Sink.Change change : changes) {
      WholeRow fence = SinkRows.fence(change);
      if (!old.remove(fence.row().id())) {
        missing.add(fence);
      }
    }
    store.fences().add(missing);
    store.fences().delete(List.copyOf(old));
  }

  /** The old go first, so that a failure leaves no withdrawn text and no former reader. */
  private void replaceChunks(List<Sink.Change> changes) {
    store.chunks().delete(notLater(changes, rowsOf(store.chunks(), changes)));
    store
        .chunks()
        .add(changes.stream().flatMap(change -> SinkRows.chunks(change, space).stream()).toList());
  }

  private static boolean isOvertaken(Sink.Change change, Map<String, List<ChromaRow>> fences) {
    return of(change, fences).anyMatch(row -> SinkRows.fenceOf(row) > change.fence());
  }

  /** The IDs of the rows whose fence is no higher than that of their record's change. */
  private static List<String> notLater(
      List<Sink.Change> changes, Map<String, List<ChromaRow>> rows) {
    return changes.stream()
        .flatMap(change -> of(change, rows).filter(row -> SinkRows.fenceOf(row) <= change.fence()))
        .map(ChromaRow::id)
        .toList();
  }

  private static Stream<ChromaRow> of(Sink.Change change, Map<String, List<ChromaRow>> rows) {
    return rows.getOrDefault(change.key().toString(), List.of()).stream();
  }

  private static Map<String, List<ChromaRow>> rowsOf(
      ChromaCollection collection, List<Sink.Change> changes) {
    Map<String, List<ChromaRow>> rows = new HashMap<>();
    collection.having(
        SinkRows.KEY,
        changes.stream().map(change -> change.key().toString()).toList(),
        row -> rows.computeIfAbsent(SinkRows.keyOf(row), key -> new ArrayList<>()).add(row));
    return rows;
  }
}
