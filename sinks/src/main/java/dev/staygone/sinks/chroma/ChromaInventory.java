package dev.staygone.sinks.chroma;

import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads our collections back for an audit. It goes by the rows, whatever the fences say. */
record ChromaInventory(Supplier<SinkCollections> collections) implements Sink.FullInventory {
  private record Revision(Hash key, long fence, String id, long number, int chunks) {
    static Revision of(Hash key, ChromaRow row) {
      return new Revision(
          key,
          SinkRows.fenceOf(row),
          row.field(SinkRows.ID).asText(),
          row.field(SinkRows.REVISION).asLong(),
          row.field(SinkRows.CHUNKS).asInt());
    }

    List<String> rowIds() {
      return IntStream.range(0, chunks)
          .mapToObj(position -> SinkRows.chunkId(key.toString(), fence, position))
          .toList();
    }
  }

  @Override
  public void scan(String source, Consumer<Sink.Stored> records, Consumer<Sink.Chunk> chunks) {
    SinkCollections store = collections.get();
    AtomicBoolean strays = new AtomicBoolean();
    for (ChromaCollection collection : List.of(store.chunks(), store.fences())) {
      boolean hasText = collection.equals(store.chunks());
      collection.scan(
          ChromaCollection.METADATA_AND_TEXT,
          page -> {
            Set<Revision> revisions = new LinkedHashSet<>();
            for (ChromaRow row : page) {
              Optional<Hash> key = Hash.parse(SinkRows.keyOf(row));
              strays.compareAndSet(false, key.isEmpty());
              if (key.isPresent() && source.equals(row.field(SinkRows.SOURCE).textValue())) {
                revisions.add(Revision.of(key.get(), row));
                if (hasText) {
                  chunks.accept(SinkRows.chunkOf(key.get(), row));
                }
              }
            }
            report(store.chunks(), page, revisions, records);
          });
    }
    // Thrown after the scan, so that a stray row does not hide the other faults.
    if (strays.get()) {
      throw store
          .chunks()
          .api()
          .failed(
              "has a row in '%s' that Staygone did not write".formatted(store.chunks().name()),
              "Remove it, or delete the collection and run: staygone sync");
    }
  }

  private static void report(
      ChromaCollection collection,
      List<ChromaRow> page,
      Set<Revision> revisions,
      Consumer<Sink.Stored> records) {
    Set<String> present =
        page.stream().map(ChromaRow::id).collect(Collectors.toCollection(HashSet::new));
    // A record's other rows may lie on any page.
    List<String> elsewhere =
        revisions.stream()
            .flatMap(one -> one.rowIds().stream())
            .filter(id -> !present.contains(id))
            .distinct()
            .toList();
    collection.withIds(elsewhere, List.of()).forEach(row -> present.add(row.id()));
    revisions.forEach(
        one ->
            records.accept(
                new Sink.Stored(
                    one.key(), one.id(), one.number(), present.containsAll(one.rowIds()))));
  }
}
