package dev.staygone.simulator.races;

import static java.util.Objects.requireNonNull;

import dev.staygone.simulator.SeededRandom;
import dev.staygone.spi.internal.EnumNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a pulled source really holds, and has held. */
final class SourceTruth {
  private static final List<String> PARTS = List.of("a", "b", "c");

  private final Scheduler scheduler;
  private final SeededRandom random;
  private final Map<String, ValueHistory<Entry>> records = new LinkedHashMap<>();
  private final Map<String, List<SimContent>> versions = new HashMap<>();
  private final boolean reverts;
  private boolean hasReverted;

  enum Presence {
    PRESENT,
    /** Gone, though some listings still show it. */
    TRASHED,
    GONE,
    DENIED
  }

  /** A deletion does not move the version, and a restore reuses it. */
  record Entry(Presence presence, int version, SimContent page, String part) {
    boolean isPresent() {
      return presence == Presence.PRESENT;
    }

    Entry with(Presence other) {
      return new Entry(other, version, page, part);
    }

    @Override
    public String toString() {
      return EnumNames.of(presence) + " " + page + " in " + part;
    }
  }

  /** With {@code reverts}, a record may go back to an earlier version. */
  SourceTruth(Scheduler scheduler, List<String> ids, boolean reverts) {
    this.scheduler = scheduler;
    this.random = scheduler.dice;
    this.reverts = reverts;
    for (String id : ids) {
      SimContent first = SimContent.random(random, id, 0);
      versions.put(id, new ArrayList<>(List.of(first)));
      records.put(id, new ValueHistory<>(new Entry(Presence.GONE, 0, first, random.pick(PARTS))));
    }
  }

  List<String> ids() {
    return List.copyOf(records.keySet());
  }

  ValueHistory<Entry> of(String id) {
    return requireNonNull(records.get(id));
  }

  boolean hasReverted() {
    return hasReverted;
  }

  /** Chooses what happens to a record next. */
  Entry next(String id) {
    Entry entry = of(id).now();
    int roll = random.between(0, 99);
    // A change that is undone leaves the ledger looking right while an answer about it is under
    // way.
    Entry earlier = of(id).previous();
    if (random.chance(0.5) && (reverts || earlier.version() == entry.version())) {
      return earlier;
    }
    if (!entry.isPresent()) {
      return roll < 70 ? entry.with(Presence.PRESENT) : edited(id);
    }
    if (roll < 45) {
      return entry.with(random.pick(List.of(Presence.GONE, Presence.TRASHED, Presence.DENIED)));
    }
    if (roll < 55) {
      return new Entry(Presence.PRESENT, entry.version(), entry.page(), random.pick(PARTS));
    }
    return roll < 80 && reverts && entry.version() > 0 ? at(id, entry.version() - 1) : edited(id);
  }

  Entry edited(String id) {
    List<SimContent> pages = requireNonNull(versions.get(id));
    pages.add(SimContent.random(random, id, pages.size()));
    return at(id, pages.size() - 1);
  }

  Entry at(String id, int version) {
    SimContent content = requireNonNull(versions.get(id)).get(version);
    return new Entry(Presence.PRESENT, version, content, of(id).now().part());
  }

  /** Returns when it happened. */
  long set(String id, Entry entry) {
    hasReverted |= entry.version() < of(id).now().version();
    long now = scheduler.log("the source has " + entry);
    of(id).set(now, entry);
    return now;
  }
}
