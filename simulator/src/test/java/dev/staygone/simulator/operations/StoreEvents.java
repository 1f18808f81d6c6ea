package dev.staygone.simulator.operations;

import static java.util.Objects.requireNonNull;

import dev.staygone.spi.Readers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What happens to the stores without the product's knowledge. */
final class StoreEvents {
  static final String FORGED = "text from another job";

  private final World world;
  private final Map<SimStore, SimStore.Image> dumps = new HashMap<>();

  StoreEvents(World world) {
    this.world = world;
  }

  void trouble(SimStore store, SimStore.Trouble trouble) {
    world.happen(store.location + " has trouble: " + trouble, () -> store.trouble = trouble);
  }

  /** Another job reads the table. */
  void dump(SimStore store) {
    world.happen("another job reads " + store.location, () -> dumps.put(store, store.backUp()));
  }

  /** It inserts what it read, wherever the row has gone since. */
  void reinsert(SimStore store) {
    List<SimStore.Row> gone =
        Stream.ofNullable(dumps.get(store))
            .flatMap(dump -> dump.rows().stream())
            .filter(row -> !store.rows.containsKey(row.id()))
            .toList();
    write(
        store,
        "inserts " + gone.stream().map(SimStore.Row::id).toList(),
        () -> gone.forEach(row -> store.put(row.changedTo(row.served(), world.clock.tick()))));
  }

  /** It puts the whole table back as it was then, with its fences. */
  void rollBack(SimStore store) {
    Optional.ofNullable(dumps.get(store)).ifPresent(dump -> rollBack(store, dump));
  }

  void rollBack(SimStore store, SimStore.Image image) {
    world.revivals.loseFences(store);
    write(store, "puts back an earlier copy", () -> store.restore(image, world.clock.tick()));
  }

  void overwrite(SimStore store, String id) {
    change(store, id, served -> new Served(FORGED, served.readers()));
  }

  void clearReaders(SimStore store, String id) {
    change(store, id, served -> new Served(served.text(), Readers.EVERYONE));
  }

  private void change(SimStore store, String id, UnaryOperator<Served> change) {
    SimStore.Row row = requireNonNull(store.rows.get(id));
    Served changed = change.apply(row.served());
    write(
        store,
        "writes " + id + " as " + changed,
        () -> store.put(row.changedTo(changed, world.clock.tick())));
  }

  private void write(SimStore store, String what, Runnable write) {
    world.happen("in " + store.location + ", another job " + what, write);
    store.troubledAt = world.clock.elapsed();
    world.revivals.disturb();
  }
}
