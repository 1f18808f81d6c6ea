package dev.staygone.simulator.operations;

import dev.staygone.simulator.Invariant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Checks that a record which its source has always had stays in the stores. */
final class LossOracle {
  /** A little less than the cycle in which one cap's worth may go. */
  private static final long PERIOD = ProductProcess.CADENCE.minusHours(1).toMillis();

  private final World world;
  private final Map<SimStore, Set<String>> held = new HashMap<>();
  private final List<Loss> recent = new ArrayList<>();

  /** Records that the source has called gone while others answered. No one could tell. */
  private final Set<String> belied = new HashSet<>();

  private long rested;
  private boolean approved;

  private record Loss(SimStore store, Upstream source, long at) {}

  LossOracle(World world) {
    this.world = world;
  }

  void belie(Collection<String> ids) {
    belied.addAll(ids);
  }

  /** A person lifts the cap for what goes next. */
  void approve() {
    approved = true;
  }

  /** For a step of the clock, which begins another cycle. */
  void renewAllowance() {
    recent.clear();
  }

  /** For a restore or another config, after which records are fetched anew. */
  void disturb() {
    held.clear();
    recent.clear();
  }

  void atRest() {
    long now = world.clock.elapsed();
    recent.removeIf(loss -> loss.at() < now - PERIOD);
    for (SimStore store : world.stores) {
      Set<String> before = held.remove(store);
      if (store.isWorking() && before != null && store.troubledAt < rested) {
        before.stream()
            .filter(id -> !store.rows.containsKey(id))
            .forEach(id -> judge(store, id, now));
      }
      held.put(
          store,
          store.rows.values().stream()
              .filter(this::isSound)
              .map(SimStore.Row::id)
              .collect(Collectors.toCollection(TreeSet::new)));
    }
    rested = now;
    approved = false;
  }

  private boolean isSound(SimStore.Row row) {
    return row.ours()
        && row.writtenAt() > world.machine.restoredAt()
        && world.ownerOf(row.id()).hasSettingsOf(row.served().text());
  }

  private void judge(SimStore store, String id, long now) {
    Upstream source = world.ownerOf(id);
    if (!source.origin.isSteady(id) || source.due(id).isEmpty()) {
      return;
    }
    if (!belied.contains(id)) {
      throw Invariant.LOST.violated(
          store.location + " lost " + id + ", which its source has always had");
    }
    if (!approved) {
      recent.add(new Loss(store, source, now));
    }
    long lost =
        recent.stream()
            .filter(loss -> loss.store().equals(store) && loss.source().equals(source))
            .count();
    if (lost > source.cap.floor()) {
      throw Invariant.LOST.violated(
          "%s lost %d live records in one cycle, with a cap of %d and no approval"
              .formatted(store.location, lost, source.cap.floor()));
    }
  }

  /** Whether every sink has it for sure, so that the product must know it as live. */
  boolean isHeld(Upstream source, String id) {
    return source.origin.isSteady(id)
        && source.due(id).isPresent()
        && !belied.contains(id)
        && world.sinks().stream()
            .allMatch(store -> held.getOrDefault(store, Set.of()).contains(id));
  }

  /** The records of a source that some sink lacks. */
  List<String> missing(Upstream source) {
    return source.dueIds().stream()
        .filter(
            id ->
                !world.machine.isForgotten(id)
                    && world.sinks().stream().anyMatch(store -> !store.serves(id)))
        .toList();
  }
}
