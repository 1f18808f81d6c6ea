package dev.staygone.simulator.operations;

import static java.util.Objects.requireNonNull;

import dev.staygone.spi.internal.EnumNames;
import dev.staygone.spi.internal.Units;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What happens to the machine that the product runs on: its disk and its clock. */
final class MachineEvents {
  private final World world;
  private final Set<String> forgotten = new HashSet<>();
  private @Nullable Backup backup;
  private long restoredAt;

  /** The product's own file of that backup, which erasures have cleaned since. */
  private @Nullable Integer file;

  /** What becomes of the journal in a restore. */
  enum Journal {
    KEPT,
    /** The whole data folder is put back. */
    RESTORED,
    /** So is the first store, which lies in that folder. */
    RESTORED_WITH_INDEX,
    LOST
  }

  private record Backup(
      Disk.Image image,
      List<SimStore> known,
      SimStore index,
      SimStore.Image indexImage,
      Set<String> barred,
      Set<String> erased,
      long steppedBack) {}

  MachineEvents(World world) {
    this.world = world;
  }

  boolean hasBackup() {
    return backup != null;
  }

  long restoredAt() {
    return restoredAt;
  }

  /**
   * Whether an operator's deletion or restore was lost with the journal, so that either state is
   * right.
   */
  boolean isForgotten(String id) {
    return forgotten.contains(id);
  }

  void backUpByCommand() {
    int written = world.backups.write();
    backUp();
    file = written;
  }

  void backUp() {
    file = null;
    world.happen(
        "a backup is taken",
        () ->
            backup =
                new Backup(
                    world.disk.backUp(),
                    world.stores.stream().filter(store -> store.known).toList(),
                    world.stores.get(0),
                    world.stores.get(0).backUp(),
                    all(source -> source.barred),
                    all(source -> source.erased),
                    world.clock.steppedBack()));
  }

  private Set<String> all(Function<Upstream, Set<String>> ids) {
    return world.upstreams.stream()
        .flatMap(source -> ids.apply(source).stream())
        .collect(Collectors.toSet());
  }

  void restore(Journal journal, boolean running) {
    Backup from = requireNonNull(backup);
    if (!running) {
      world.stop();
    }
    world.losses.disturb();
    world.revivals.disturb();
    world.verdicts.forgetBreaches();
    world.commands.forgetErasures();
    // The ledger that saw the clock step back is gone, and with it all evidence of the step.
    world.verdicts.excuse(world.clock.steppedBack() - from.steppedBack());
    world.happen(
        "the ledger is restored, %s, and the journal is %s"
            .formatted(running ? "running" : "stopped", EnumNames.of(journal)),
        () -> {
          restoredAt = world.clock.elapsed();
          // Without the journal, the other oracles expect later erasures to be forgotten.
          file = journal == Journal.KEPT ? file : null;
          world.disk.restoreLedger(
              file == null ? from.image().ledger() : world.backups.image(file));
          world.upstreams.forEach(source -> source.told.clear());
          if (journal != Journal.KEPT) {
            dropJournal(from, journal);
          }
        });
    if (journal == Journal.RESTORED_WITH_INDEX && world.stores.contains(from.index())) {
      world.storeEvents.rollBack(from.index(), from.indexImage());
    }
    world.look();
    if (journal != Journal.KEPT) {
      world.backups.registerAll();
    }
  }

  private void dropJournal(Backup from, Journal journal) {
    if (journal == Journal.LOST) {
      world.disk.loseJournal();
    } else {
      world.disk.restoreJournal(from.image());
    }
    world.revivals.forget();
    world.stores.forEach(store -> store.known = from.known().contains(store));
    world.dropUnknownStores();
    for (Upstream source : world.upstreams) {
      source.barred.stream().filter(id -> !from.barred().contains(id)).forEach(forgotten::add);
      from.barred().stream()
          .filter(id -> source.owns(id) && !source.barred.contains(id))
          .forEach(forgotten::add);
      source.barred.retainAll(from.barred());
      source.erased.retainAll(from.erased());
      source.retired = false;
      // No one knows any more that a newer export was read.
      source.origins.forEach(
          origin -> origin.export = origin.exports.get(origin.exports.size() - 1));
    }
  }

  void loseJournal() {
    world.stop();
    world.happen("the journal is lost", world.disk::loseJournal);
    world.look();
  }

  /**
   * The product works just before and after it, since a step that no process sees leaves no trace.
   */
  void stepClock(Duration by) {
    world.work();
    world.losses.renewAllowance();
    world.happen(
        "the clock steps " + (by.isNegative() ? "back " : "ahead ") + Units.format(by.abs()),
        () -> world.clock.step(by));
    world.look();
    for (Upstream source : world.upstreams) {
      if (source.kind == SourceKind.EXPORT && by.isNegative()) {
        // An export's file time is all that there is to tell its age by.
        source.origins.forEach(origin -> origin.exports.clear());
        source.origins.forEach(origin -> origin.publish(world.clock.instant()));
      }
    }
    world.work();
  }
}
