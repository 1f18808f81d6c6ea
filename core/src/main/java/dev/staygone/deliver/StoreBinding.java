package dev.staygone.deliver;

import static java.util.Objects.requireNonNull;

import dev.staygone.ledger.Catalog;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.Stores;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Matches a config's sinks with the stores that the ledger knows. */
final class StoreBinding {
  private final Ledger ledger;
  private final Map<String, Sink> sinks;
  private final boolean wholeConfig;
  private final Map<String, Catalog.SinkEntry> matched = new HashMap<>();
  private final List<Catalog.SinkEntry> others;

  private StoreBinding(Ledger ledger, Map<String, Sink> sinks, boolean wholeConfig) {
    this.ledger = ledger;
    this.sinks = sinks;
    this.wholeConfig = wholeConfig;
    this.others = new ArrayList<>(ledger.read(shared -> shared.catalog().sinks()));
    match((name, store) -> isAt(name, store) && store.name().equals(name));
    match((name, store) -> isAt(name, store) && !store.retired());
    match(this::isAt);
    // An earlier release kept no location.
    match((name, store) -> store.location() == null && store.name().equals(name));
  }

  static List<Destination> bind(Ledger ledger, Map<String, Sink> sinks, boolean wholeConfig) {
    StoreBinding binding = new StoreBinding(ledger, sinks, wholeConfig);
    List<Destination> bound =
        binding.isInPlace()
            ? binding.destinations()
            : ledger
                .locks()
                .holding(Stores.LOCK, () -> new StoreBinding(ledger, sinks, wholeConfig).record());
    ledger.copyStoresToJournal();
    return bound;
  }

  private void match(BiPredicate<String, Catalog.SinkEntry> fits) {
    for (String name : sinks.keySet()) {
      if (!matched.containsKey(name)) {
        others.stream()
            .filter(store -> fits.test(name, store))
            .findFirst()
            .ifPresent(
                store -> {
                  others.remove(store);
                  matched.put(name, store);
                });
      }
    }
  }

  private boolean isInPlace() {
    return matched.size() == sinks.size()
        && leaving().isEmpty()
        && matched.entrySet().stream()
            .allMatch(
                pair -> {
                  String name = pair.getKey();
                  Catalog.SinkEntry store = pair.getValue();
                  return isAt(name, store)
                      && store.name().equals(name)
                      && Objects.equals(store.address(), addressOf(name))
                      && store.leftAt() == null
                      && !store.retired();
                });
  }

  private List<Catalog.SinkEntry> leaving() {
    return others.stream()
        .filter(store -> wholeConfig && !store.retired() && store.leftAt() == null)
        .toList();
  }

  private List<Destination> record() {
    match(
        (name, store) ->
            wholeConfig
                && store.isTracked()
                && store.address() != null
                && locationOf(name)
                    .filter(place -> place.takeOver(requireNonNull(store.address())))
                    .isPresent());
    for (Catalog.SinkEntry store : matched.values()) {
      if (store.retired()) {
        // It has missed deletions.
        ledger.sources().forEach(source -> source.update(tx -> tx.audits().demand(tx, store.id())));
      }
      Departure.end(ledger, store);
    }
    ledger.sources().forEach(SourceLedger::noteTime);
    return ledger.write(
        shared -> {
          Stores stores = shared.stores();
          leaving().forEach(store -> stores.markLeft(store.id(), ledger.now()));
          others.stream()
              .filter(store -> sinks.containsKey(store.name()))
              .forEach(store -> stores.rename(store, stores.formerName(store)));
          // In two steps, since two sinks may have swapped their names.
          matched.replaceAll(
              (name, store) ->
                  store.name().equals(name)
                      ? store
                      : stores.rename(store, stores.formerName(store)));
          matched.replaceAll(
              (name, store) -> store.name().equals(name) ? store : stores.rename(store, name));
          for (String name : sinks.keySet()) {
            stores.place(
                matched.computeIfAbsent(name, shared.catalog()::addSink),
                keyOf(name),
                addressOf(name));
          }
          return destinations();
        });
  }

  private List<Destination> destinations() {
    return sinks.entrySet().stream()
        .map(
            sink ->
                new Destination(
                    requireNonNull(matched.get(sink.getKey())).id(),
                    sink.getKey(),
                    sink.getValue()))
        .toList();
  }

  private boolean isAt(String name, Catalog.SinkEntry store) {
    return keyOf(name).equals(store.location());
  }

  private Hash keyOf(String name) {
    return ledger.storeKey(
        locationOf(name).map(place -> "at " + place.identity()).orElse("named " + name));
  }

  private @Nullable String addressOf(String name) {
    return locationOf(name).map(Sink.Location::address).orElse(null);
  }

  private Optional<Sink.Location> locationOf(String name) {
    return requireNonNull(sinks.get(name)).location();
  }
}
