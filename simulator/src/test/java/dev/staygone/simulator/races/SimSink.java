package dev.staygone.simulator.races;

import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Sink;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/**
 * A store with outages, partial failures, lost data and, if it has a fence, writes that land late.
 */
final class SimSink implements Sink {
  final String name;

  private final Scheduler scheduler;
  private final boolean fenced;
  private final double failures;
  private final Map<Hash, Change> rows = new TreeMap<>();

  /** The IDs of all that it was ever sent and has not compacted away. */
  private final Map<Hash, String> bytes = new HashMap<>();

  private final List<List<Change>> inFlight = new ArrayList<>();
  private BiConsumer<String, Optional<SimContent>> observer = (id, page) -> {};
  private int store;
  private boolean down;

  SimSink(Scheduler scheduler, String name, boolean fenced) {
    this.scheduler = scheduler;
    this.name = name;
    this.fenced = fenced;
    this.failures = scheduler.dice.rate(0.3);
  }

  /** It hears of each record that a delivery changes. */
  void observe(BiConsumer<String, Optional<SimContent>> changes) {
    observer = changes;
  }

  /** What it holds, by ID. */
  Map<String, SimContent> pages() {
    Map<String, SimContent> pages = new TreeMap<>();
    puts().forEach(put -> pages.put(put.revision().id(), pageOf(put)));
    return pages;
  }

  private List<Put> puts() {
    return rows.values().stream().filter(Put.class::isInstance).map(Put.class::cast).toList();
  }

  private static SimContent pageOf(Put put) {
    return new SimContent(put.revision().chunks().get(0), put.revision().readers());
  }

  /** Causes a random fault in the store. */
  void stir() {
    if (down || scheduler.fault(failures / 2)) {
      down = !down;
      scheduler.log(name + (down ? " goes down" : " comes back"));
    } else if (scheduler.fault(failures / 5)) {
      scheduler.log(name + " loses its store");
      store++;
      rows.clear();
      bytes.clear();
      inFlight.clear();
    } else if (!inFlight.isEmpty()) {
      land();
    }
  }

  void recover() {
    down = false;
  }

  void landAll() {
    while (!inFlight.isEmpty()) {
      land();
    }
  }

  private void land() {
    scheduler.log("a stalled write reaches " + name);
    inFlight.remove(scheduler.dice.between(0, inFlight.size() - 1)).forEach(this::write);
  }

  @Override
  public String claim(String ledgerId) {
    call("claims " + name);
    return String.valueOf(store);
  }

  @Override
  public Set<Hash> apply(List<Change> changes) {
    call("sends " + changes.size() + " to " + name);
    if (fenced && scheduler.fault(failures)) {
      inFlight.add(changes);
      throw outage();
    }
    Set<Hash> failed = new HashSet<>();
    for (Change change : changes) {
      if (scheduler.fault(failures / 2)) {
        scheduler.log(name + " refuses one");
        failed.add(change.key());
      } else {
        write(change);
      }
    }
    call("hears from " + name);
    return failed;
  }

  private void call(String what) {
    scheduler.slowStep(what);
    if (down) {
      throw outage();
    }
  }

  private Problem outage() {
    scheduler.log(name + " does not answer");
    return Problem.failed("The sink does not answer.", "Run again.");
  }

  private void write(Change change) {
    Change old = rows.get(change.key());
    if (fenced && old != null && change.fence() < old.fence()) {
      scheduler.log(name + " fences off a write");
      return;
    }
    rows.put(change.key(), change);
    if (change instanceof Put put) {
      bytes.put(put.key(), put.revision().id());
      scheduler.log(name + " has " + pageOf(put));
      observer.accept(put.revision().id(), Optional.of(pageOf(put)));
    } else if (old instanceof Put put) {
      scheduler.log(name + " drops " + pageOf(put));
      observer.accept(put.revision().id(), Optional.empty());
    }
  }

  boolean hasBytesOf(String id) {
    return bytes.containsValue(id);
  }

  /** As in most stores, a read-back sees the rows and not the bytes beneath them. */
  @Override
  public Optional<ErasableCopy> erasableCopy() {
    return Optional.of(
        new ErasableCopy() {
          @Override
          public void erase(Set<Hash> keys) {
            call("compacts " + name);
            bytes.keySet().removeIf(key -> keys.contains(key) && !(rows.get(key) instanceof Put));
          }

          @Override
          public ReadBack verify(Set<Hash> keys) {
            call("reads " + name + " back");
            return puts().stream().map(Put::key).noneMatch(keys::contains)
                ? ReadBack.clean(Check.QUERY, "Its rows.", "Its bytes.")
                : ReadBack.pending("A row.");
          }
        });
  }

  /** Every query matches everything. */
  @Override
  public Optional<KeywordIndex> keywordIndex() {
    return Optional.of(
        (query, wantsMore) -> {
          for (Put put : puts()) {
            Revision revision = put.revision();
            String text = pageOf(put).text();
            if (!wantsMore.test(
                new Match(put.key(), revision.source(), revision.number(), "", text, 1))) {
              return;
            }
          }
        });
  }
}
