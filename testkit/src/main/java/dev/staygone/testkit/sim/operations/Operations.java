package dev.staygone.testkit.sim.operations;

import dev.staygone.spi.Readers;
import dev.staygone.testkit.sim.Check;
import dev.staygone.testkit.sim.Dice;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Plays out some days of an installation's life, as a seed decides. */
public final class Operations {
  private static final int SCENES = 9;
  private static final int LINES_SHOWN = 60;
  private static final List<Duration> PAUSES =
      Stream.of(1, 5, 13, 13, 26).map(Duration::ofHours).toList();
  private static final List<Readers> READERS =
      List.of(
          Readers.EVERYONE, Person.readers(Person.ANN), Person.readers(Person.BOB), Readers.NO_ONE);

  private static final Set<Theme> ERASING =
      Set.of(Theme.OPERATOR_DELETIONS, Theme.RESTORES, Theme.RESTORES_WITHOUT_JOURNAL);

  private final World world;
  private final Dice dice;
  private final Troubles troubles;

  /** Apart from the others, so that backups' files change no other choice of a seed. */
  private final Dice shelf;

  private final List<Theme> themes;

  private Operations(World world, Dice dice, Dice shelf) {
    this.world = world;
    this.shelf = shelf;
    this.dice = dice;
    this.troubles = new Troubles(world, dice);
    List<Theme> all = List.of(Theme.values());
    this.themes = Stream.generate(() -> dice.pick(all)).limit(dice.between(1, 3)).toList();
  }

  /**
   * Runs one seed. The same code and seed always give the same trace.
   *
   * @param trace receives every event, also where the run fails
   * @throws AssertionError naming the seed, the violated check and the last events
   */
  public static void run(long seed, Consumer<String> trace) {
    Dice dice = new Dice(seed);
    List<String> lines = new ArrayList<>();
    try (World world = new World(dice.pick(List.of(Mode.values())), lines::add)) {
      world.theirs.configured = seed % 2 == 0;
      new Operations(world, dice, new Dice(~seed)).play();
    } catch (Check.Violation | RuntimeException e) {
      throw new AssertionError(
          "Seed %d failed. %s\nReplay it with -Dseeds=%1$d -Dtrace. Its last events:\n%s"
              .formatted(
                  seed,
                  e instanceof Check.Violation ? e.getMessage() : e,
                  String.join(
                      "\n", lines.subList(Math.max(0, lines.size() - LINES_SHOWN), lines.size()))),
          e);
    } finally {
      lines.forEach(trace);
    }
  }

  private void play() {
    world.note(world.mode + " with " + themes);
    install();
    for (int scene = 0; scene < SCENES; scene++) {
      for (int changes = dice.between(0, 3); changes > 0; changes--) {
        changeRecord(dice.pick(world.upstreams));
      }
      if (dice.chance(0.7)) {
        troubles.cause(dice.pick(themes));
      }
      handleBackups();
      goOn();
    }
    Ending.play(world);
  }

  private void install() {
    world.config.start(dice.chance(0.8));
    if (dice.chance(0.35)) {
      world.config.start(dice.chance(0.5));
    }
    addSource(
        "wiki",
        themes.contains(Theme.OLD_EXPORTS) ? Kind.EXPORT : dice.pick(List.of(Kind.values())));
    if (dice.chance(0.15)) {
      addSource("docs", dice.pick(List.of(Kind.values())));
    }
    for (Upstream source : world.upstreams) {
      if (!source.isPulled()) {
        world.sources.sendAll(source);
      } else if (themes.contains(Theme.BLIND_FETCHES) && dice.chance(0.3)) {
        world.sources.goBlind(source, List.of());
      }
    }
    world.work();
    if (themes.stream().anyMatch(ERASING::contains) && shelf.chance(0.5)) {
      world.machine.backUpByCommand();
    } else {
      world.machine.backUp();
    }
    world.stores.forEach(world.storeEvents::dump);
  }

  private void handleBackups() {
    if (world.backups.count() == 0) {
      return;
    }
    switch (shelf.between(0, 11)) {
      case 0 -> world.backups.write();
      case 1 -> world.machine.backUpByCommand();
      case 2 -> world.backups.move(shelf.between(0, world.backups.count() - 1));
      case 3 -> world.backups.registerAll();
      default -> {}
    }
  }

  private void addSource(String name, Kind kind) {
    int cap = dice.pick(List.of(2, 3, 3, 3, 10));
    world.sources.add(name, kind, dice.chance(0.5), cap, 3 * cap + dice.between(3, 6));
  }

  private void changeRecord(Upstream source) {
    List<Doc> docs = List.copyOf(source.origin.docs());
    // Mostly the same few, so that one change follows on another.
    Doc doc = dice.pick(dice.chance(0.5) ? docs.subList(0, 3) : docs);
    int roll = dice.between(0, 99);
    if (!source.isPulled() && source.configured && dice.chance(0.25)) {
      world.sources.replay(source, doc.id());
    } else if (!doc.isPresent() && roll < 50) {
      world.sources.bringBack(source, doc.id());
    } else if (!doc.isPresent() || roll < 10) {
      world.sources.create(source);
    } else if (roll < 50) {
      world.sources.delete(source, doc.id(), dice.chance(0.6));
    } else if (roll < 80) {
      world.sources.share(source, doc.id(), dice.pick(READERS));
    } else {
      world.sources.edit(source, doc.id());
    }
  }

  /** Time passes, and mostly the product gets to work. */
  private void goOn() {
    if (dice.chance(0.75)) {
      world.pass(dice.pick(PAUSES));
    }
    for (Upstream source : world.upstreams) {
      if (source.kind == Kind.EXPORT && dice.chance(0.6)) {
        world.sources.publish(source);
      }
    }
    if (dice.chance(0.85)) {
      world.work();
    } else {
      world.look();
    }
    world.commands.checkReceipts();
    if (dice.chance(0.2)) {
      world.configured().forEach(world.commands::review);
    }
  }
}
