package dev.staygone.simulator.operations;

import dev.staygone.operations.Operations;
import dev.staygone.simulator.Invariant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks that what the product has rightly removed from a store stays out of all stores. */
final class RevivalOracle {
  private final World world;

  /** For each access that is to stay withdrawn, the stores from which it was. */
  private final Map<Access, Set<SimStore>> withdrawn = new HashMap<>();

  /** Those that neither the ledger nor the journal has any more. Only a fence remembers them. */
  private final Set<Access> forgotten = new HashSet<>();

  private final Map<SimStore, Set<Access>> given = new HashMap<>();
  private long observed;

  private record Access(String id, Person person) {}

  RevivalOracle(World world) {
    this.world = world;
  }

  private boolean isAllowed(Access access) {
    return admits(world.ownerOf(access.id()).due(access.id()), access);
  }

  private static boolean admits(Optional<Served> served, Access access) {
    return served.filter(it -> Person.among(it.readers()).contains(access.person())).isPresent();
  }

  private static Stream<Access> accessTo(SimStore.Row row) {
    return Person.among(row.served().readers()).stream()
        .map(person -> new Access(row.id(), person));
  }

  void observe() {
    withdrawn.keySet().removeIf(this::isAllowed);
    forgotten.retainAll(withdrawn.keySet());
    for (SimStore store : world.stores) {
      for (SimStore.Row row : store.rows.values()) {
        if (row.ours() && row.writtenAt() > observed) {
          accessTo(row)
              .filter(access -> staysOutOf(store, access))
              .forEach(access -> fail(access, store.location + " was given " + row.served()));
        }
      }
    }
    observed = world.clock.elapsed();
  }

  private boolean staysOutOf(SimStore store, Access access) {
    Set<SimStore> from = withdrawn.get(access);
    return from != null && (!forgotten.contains(access) || (store.fenced && from.contains(store)));
  }

  private void fail(Access access, String what) {
    boolean gone = world.ownerOf(access.id()).due(access.id()).isEmpty();
    throw (gone ? Invariant.REVIVED : Invariant.WIDENED)
        .violated(what + ", after it was withdrawn from " + access.person());
  }

  /**
   * Notes what was withdrawn since the last rest. Between two, a row may go only to be replaced.
   */
  void atRest() {
    for (SimStore store : world.stores) {
      if (!store.isWorking()) {
        given.remove(store);
        continue;
      }
      Set<Access> now =
          store.rows.values().stream().flatMap(RevivalOracle::accessTo).collect(Collectors.toSet());
      for (Access access : given.getOrDefault(store, Set.of())) {
        if (!now.contains(access) && !isAllowed(access) && wasTold(access)) {
          withdrawn.computeIfAbsent(access, first -> new HashSet<>()).add(store);
        }
      }
      given.put(store, now);
    }
  }

  private boolean wasTold(Access access) {
    Upstream source = world.ownerOf(access.id());
    Optional<SourceRecord> told = source.told.get(access.id());
    return source.barred.contains(access.id())
        || (told != null && !admits(told.flatMap(source::served), access));
  }

  /**
   * For a change from outside, after which a row's going says nothing of what the product knows.
   */
  void disturb() {
    given.clear();
  }

  /**
   * For records that a person has read anew from an export, which may be from before it allowed
   * less.
   */
  void release(Upstream source, Predicate<String> ids) {
    withdrawn
        .keySet()
        .removeIf(
            access ->
                source.kind == SourceKind.EXPORT
                    && source.owns(access.id())
                    && ids.test(access.id())
                    && !source.barred.contains(access.id()));
  }

  void loseFences(SimStore store) {
    withdrawn.values().forEach(from -> from.remove(store));
  }

  /** Whether the product knows that no store may have this row. */
  boolean isWithdrawn(String id, Served served) {
    return Person.among(served.readers()).stream()
        .map(person -> new Access(id, person))
        .anyMatch(access -> withdrawn.containsKey(access) && !forgotten.contains(access));
  }

  void forget() {
    forgotten.addAll(withdrawn.keySet());
  }

  /** Searches for each row that the index should not have. */
  void checkSearch(Operations operations) {
    SimStore index = world.sinks().get(0);
    for (SimStore.Row row : index.rows.values()) {
      Upstream source = world.ownerOf(row.id());
      boolean outdated =
          source.configured && !source.hasSettingsOf(row.served().text()) && row.ours();
      for (Person person : Person.values()) {
        Access access = new Access(row.id(), person);
        boolean out =
            source.barred.contains(row.id())
                || (withdrawn.containsKey(access) && !forgotten.contains(access));
        if ((out || outdated)
            && !operations.records().search(row.id(), person.viewer(), 1).hits().isEmpty()) {
          throw Invariant.SEARCH.violated(
              person
                  + " finds "
                  + row.served()
                  + (out ? ", which was withdrawn" : ", which has other settings"));
        }
      }
    }
  }
}
