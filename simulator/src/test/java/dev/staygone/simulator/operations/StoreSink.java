package dev.staygone.simulator.operations;

import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Sink;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;

/** A store as the product reaches it. */
final class StoreSink implements Sink {
  private final SimStore store;
  private final WallClock clock;

  StoreSink(SimStore store, WallClock clock) {
    this.store = store;
    this.clock = clock;
  }

  private void requireUp() {
    if (store.trouble == SimStore.Trouble.DOWN) {
      throw Problem.failed("The store is down.", "Run again.");
    }
  }

  @Override
  public String claim(String ledgerId) {
    requireUp();
    store.known = true;
    return store.location;
  }

  @Override
  public Set<Hash> apply(List<Change> changes) {
    requireUp();
    Set<Hash> failed = new HashSet<>();
    for (Change change : changes) {
      if (change instanceof Remove && store.trouble == SimStore.Trouble.REFUSES_DELETES) {
        failed.add(change.key());
      } else if (change.fence() >= store.fences.getOrDefault(change.key(), 0L)) {
        write(change);
      }
    }
    return failed;
  }

  private void write(Change change) {
    if (store.fenced) {
      store.fences.put(change.key(), change.fence());
    }
    if (change instanceof Put put) {
      store.put(new SimStore.Row(put, clock.tick(), SimStore.Author.PRODUCT));
    } else if (store.trouble == SimStore.Trouble.IGNORES_DELETES) {
      store
          .find(change.key())
          .ifPresent(
              row ->
                  store.put(new SimStore.Row(row.put(), row.writtenAt(), SimStore.Author.STORE)));
    } else {
      store.find(change.key()).ifPresent(row -> store.rows.remove(row.id()));
    }
  }

  @Override
  public Optional<Location> location() {
    return Optional.of(Location.of(store.location));
  }

  @Override
  public Optional<BatchMarks> batchMarks() {
    return store.fenced ? Optional.of(new StoreMarks()) : Optional.empty();
  }

  private final class StoreMarks implements BatchMarks {
    @Override
    public long latest() {
      requireUp();
      return store.mark;
    }

    @Override
    public Set<Hash> apply(List<Change> changes, long batch) {
      Set<Hash> failed = StoreSink.this.apply(changes);
      store.mark = Math.max(store.mark, batch);
      return failed;
    }

    @Override
    public void fences(ObjLongConsumer<Hash> fences) {
      requireUp();
      store.fences.forEach(fences::accept);
    }
  }

  @Override
  public Optional<Inventory> inventory() {
    return Optional.<Inventory>of((FullInventory) this::scan);
  }

  private void scan(String source, Consumer<Stored> records, Consumer<Chunk> chunks) {
    requireUp();
    for (SimStore.Row row : List.copyOf(store.rows.values())) {
      Revision revision = row.put().revision();
      if (revision.source().equals(source)) {
        records.accept(new Stored(row.put().key(), row.id(), revision.number(), true));
        for (int i = 0; i < revision.chunks().size(); i++) {
          chunks.accept(
              new Chunk(
                  row.put().key(),
                  i,
                  revision.chunks().get(i),
                  revision.title(),
                  revision.readers()));
        }
      }
    }
  }

  @Override
  public Optional<ErasableCopy> erasableCopy() {
    return Optional.of(
        new ErasableCopy() {
          @Override
          public void erase(Set<Hash> keys) {
            requireUp();
            keys.stream().filter(key -> store.find(key).isEmpty()).forEach(store.bytes::remove);
          }

          @Override
          public ReadBack verify(Set<Hash> keys) {
            requireUp();
            return keys.stream().allMatch(key -> store.find(key).isEmpty())
                ? ReadBack.clean(Check.QUERY, "Its rows.", "Its bytes.")
                : ReadBack.pending("A row.");
          }
        });
  }

  /** The query is a record's ID. */
  @Override
  public Optional<KeywordIndex> keywordIndex() {
    return Optional.of(
        (query, wantsMore) -> {
          SimStore.Row row = store.rows.get(query);
          if (row != null) {
            Revision revision = row.put().revision();
            boolean unused =
                wantsMore.test(
                    new Match(
                        row.put().key(),
                        revision.source(),
                        revision.number(),
                        "",
                        row.served().text(),
                        1));
          }
        });
  }
}
