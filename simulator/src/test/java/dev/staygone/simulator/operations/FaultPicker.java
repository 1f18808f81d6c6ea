package dev.staygone.simulator.operations;

import dev.staygone.simulator.SeededRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Turns a kind of fault into one event that fits the current state. */
final class FaultPicker {
  private static final List<Duration> STEPS =
      Stream.of(2, 30, 2400).map(Duration::ofHours).toList();

  private final World world;
  private final SeededRandom random;

  FaultPicker(World world, SeededRandom random) {
    this.world = world;
    this.random = random;
  }

  void cause(FaultKind kind) {
    Upstream source = random.pick(world.upstreams);
    SimStore store = random.pick(world.sinks());
    switch (kind) {
      case CUT_LISTINGS, FALSE_DELETIONS, BLIND_FETCHES -> mislead(kind, source);
      case MASS_DELETIONS ->
          some(source, source.cap.floor() + 2)
              .forEach(id -> world.sources.delete(source, id, true));
      case OUTAGES -> outage(source, store);
      case OLD_EXPORTS -> putBackExport(source);
      case OPERATOR_DELETIONS -> overrule(source);
      case SOURCE_CONFIG -> reconfigure(source);
      case SINK_CONFIG -> reconfigure(store);
      case RESTORES -> restore(MachineEvents.Journal.KEPT);
      case RESTORES_WITHOUT_JOURNAL ->
          restore(
              random.pick(
                  List.of(
                      MachineEvents.Journal.RESTORED,
                      MachineEvents.Journal.RESTORED_WITH_INDEX,
                      MachineEvents.Journal.LOST)));
      case CLOCK_STEPS ->
          world.machine.stepClock(random.pick(STEPS).multipliedBy(random.chance(0.6) ? -1 : 1));
      case OUTSIDE_WRITES -> writeFromOutside(source, store);
      case REFUSED_DELETES -> refuseDeletes(source, store);
    }
  }

  /** Up to this many of the records that the source has and shows. */
  private List<String> some(Upstream source, long count) {
    return some(source, count, id -> true);
  }

  /** The same among those that the stores must keep, so that a loss shows. */
  private List<String> someHeld(Upstream source, long count) {
    return some(source, count, id -> world.losses.isHeld(source, id));
  }

  private List<String> some(Upstream source, long count, Predicate<String> fit) {
    List<String> left = new ArrayList<>(source.dueIds());
    left.removeIf(fit.negate().or(source.origin.hidden::contains));
    List<String> chosen = new ArrayList<>();
    while (chosen.size() < count && !left.isEmpty()) {
      chosen.add(left.remove(random.between(0, left.size() - 1)));
    }
    return chosen;
  }

  private void mislead(FaultKind kind, Upstream source) {
    int cap = (int) source.cap.floor();
    if (!source.isPulled() || !source.configured) {
      return;
    }
    if (random.chance(0.3)) {
      world.sources.mend(source);
    } else if (kind == FaultKind.CUT_LISTINGS) {
      world.sources.cutListing(
          source, some(source, random.pick(List.of(1, cap + 1, cap + 1, Integer.MAX_VALUE))));
    } else if (kind == FaultKind.FALSE_DELETIONS) {
      // In waves, each of which may fit under the cap.
      for (int waves = 2; waves > 0; waves--) {
        world.sources.hide(source, someHeld(source, random.pick(List.of(1, cap, cap, cap + 1))));
        if (random.chance(0.5)) {
          world.commands.reconcile(source);
        } else {
          world.work();
        }
      }
    } else if (random.chance(0.4)) {
      world.sources.goBlind(source, some(source, 1));
    } else {
      boolean blindAtFirst = random.chance(0.5);
      for (int fetches = 1; fetches <= 2; fetches++) {
        world.sources.mend(source);
        world.sources.flicker(source, someHeld(source, 1), blindAtFirst, fetches);
      }
    }
  }

  private void outage(Upstream source, SimStore store) {
    switch (random.between(0, 5)) {
      case 0 -> world.sources.goDown(source);
      case 1, 2 ->
          world.storeEvents.trouble(
              store,
              store.trouble == SimStore.Trouble.NONE
                  ? SimStore.Trouble.DOWN
                  : SimStore.Trouble.NONE);
      case 3 ->
          world.happen(
              "the pager goes down or comes back",
              () -> world.onCall.unreachable = !world.onCall.unreachable);
      case 4 -> world.sources.expireFeed(source);
      default -> world.sources.mend(source);
    }
  }

  private void putBackExport(Upstream source) {
    if (source.kind == SourceKind.EXPORT && source.configured && !source.origin.down) {
      List<Origin.Export> earlier = List.copyOf(source.origin.exports);
      world.sources.publish(source);
      world.commands.reconcile(source);
      world.sources.putBack(source, random.pick(earlier));
      world.work();
    }
  }

  private void overrule(Upstream source) {
    if (!source.configured) {
      return;
    }
    List<String> deleted =
        source.barred.stream().filter(id -> !source.erased.contains(id)).toList();
    if (!deleted.isEmpty() && source.isPulled() && random.chance(0.3)) {
      world.commands.restore(source, random.pick(deleted));
    } else if (random.chance(0.5)) {
      some(source, 1).forEach(id -> world.commands.delete(source, id));
    } else {
      some(source, 1).forEach(id -> world.commands.erase(source, id));
    }
  }

  private void reconfigure(Upstream source) {
    if (!source.configured) {
      if (source.isPulled() && !source.retired && random.chance(0.3)) {
        world.commands.retire(source);
      } else if (random.chance(0.5)) {
        world.config.putBack(source);
      }
      return;
    }
    switch (source.isPulled() ? random.between(0, 3) : 0) {
      case 0 -> world.config.remove(source);
      case 1 -> world.config.rename(source);
      case 2 -> world.config.repoint(source);
      default -> world.config.remap(source);
    }
  }

  private void reconfigure(SimStore store) {
    List<SimStore> departed = world.stores.stream().filter(one -> one.name == null).toList();
    int roll = random.between(0, 3);
    if (!departed.isEmpty() && random.chance(0.2)) {
      world.commands.retire(random.pick(departed));
    } else if (roll == 0) {
      world.config.name(
          world.stores.size() <= 2 && random.chance(0.4)
              ? world.config.newStore(random.chance(0.7))
              : random.pick(world.stores));
    } else if (roll == 1 && world.sinks().size() > 1) {
      world.config.remove(store);
    } else if (!departed.isEmpty() && (world.stores.size() > 2 || random.chance(0.6))) {
      world.config.repoint(store, random.pick(departed));
    } else if (world.stores.size() <= 2) {
      world.config.repoint(store, world.config.newStore(random.chance(0.7)));
    }
  }

  private void restore(MachineEvents.Journal journal) {
    if (random.chance(0.25)) {
      world.machine.backUp();
      return;
    }
    if (journal == MachineEvents.Journal.LOST && random.chance(0.3)) {
      world.machine.loseJournal();
      return;
    }
    if (random.chance(0.4)) {
      overrule(random.pick(world.upstreams));
    }
    world.machine.restore(journal, random.chance(0.5));
    if (random.chance(0.5)) {
      world
          .configured()
          .forEach(source -> world.commands.audit(source, random.pick(world.sinks()), true));
    }
    for (Upstream source : world.configured()) {
      if (!source.isPulled() && (journal != MachineEvents.Journal.KEPT || random.chance(0.5))) {
        world.sources.sendAll(source);
      }
    }
  }

  private void writeFromOutside(Upstream source, SimStore store) {
    List<String> ids = List.copyOf(store.rows.keySet());
    int roll = random.between(0, 4);
    if (roll == 4) {
      world.storeEvents.rollBack(store);
    } else if (roll <= 1 || ids.isEmpty()) {
      world.storeEvents.reinsert(store);
    } else if (roll == 2) {
      world.storeEvents.overwrite(store, random.pick(ids));
    } else {
      world.storeEvents.clearReaders(store, random.pick(ids));
    }
    audit(source, store);
  }

  private void refuseDeletes(Upstream source, SimStore store) {
    world.storeEvents.trouble(
        store,
        random.pick(
            List.of(
                SimStore.Trouble.NONE,
                SimStore.Trouble.REFUSES_DELETES,
                SimStore.Trouble.IGNORES_DELETES)));
    audit(source, store);
  }

  private void audit(Upstream source, SimStore store) {
    if (source.configured && random.chance(0.3)) {
      world.commands.audit(source, store, random.chance(0.7));
    }
  }
}
