package dev.staygone.simulator.operations;

import dev.staygone.simulator.Invariant;
import dev.staygone.spi.ForeignStore;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The adopted store, which holds the first source's records, and the pipeline that writes it. */
final class AdoptedIndex {
  final SimForeignStore store = new SimForeignStore(this::checkRemoval);
  private final World world;

  AdoptedIndex(World world) {
    this.world = world;
  }

  /** Writes the present text of those records that exist. */
  void index(Collection<String> ids) {
    ids.forEach(id -> world.ownerOf(id).due(id).ifPresent(due -> store.index(id, due.text())));
  }

  /** The pipeline catches up with edits and lost rows. Like most, it never deletes. */
  void runPipeline() {
    world.happen("the adopted store's pipeline runs", () -> index(List.copyOf(store.bytes)));
  }

  /**
   * The records that are deleted, or whose row has old text. Only its writer could tell of a pushed
   * edit that a restore has lost, so those are left out.
   */
  List<String> wrongIds() {
    return store.rows.keySet().stream()
        .filter(
            id ->
                world.ownerOf(id).due(id).isEmpty()
                    || (world.ownerOf(id).isPulled() && !isCurrent(id)))
        .toList();
  }

  private boolean isCurrent(String id) {
    return world
        .ownerOf(id)
        .due(id)
        .filter(due -> due.text().equals(store.rows.get(id)))
        .isPresent();
  }

  /**
   * A current row may go only if the source's last answer about it was another, or an operator
   * deletes it.
   */
  private void checkRemoval(ForeignStore.Row row) {
    Upstream source = world.ownerOf(row.key());
    world.note("the adopted store loses " + row.text() + ", and due is " + source.due(row.key()));
    if (source.isPulled()
        && isCurrent(row.key())
        && !row.key().equals(source.beingDeleted)
        && source
            .told
            .getOrDefault(row.key(), Optional.empty())
            .flatMap(source::served)
            .filter(told -> told.text().equals(row.text()))
            .isPresent()) {
      throw Invariant.LOST.violated("the adopted store lost a current row: " + row.text());
    }
  }
}
