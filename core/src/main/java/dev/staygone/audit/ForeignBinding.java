package dev.staygone.audit;

import static java.util.Objects.requireNonNull;

import dev.staygone.ledger.ForeignStores;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.Stores;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Matches a config's unmanaged sinks with the stores that the ledger knows, by what they point at.
 */
public final class ForeignBinding {
  private final Ledger ledger;
  private final Map<String, Foreign> sinks;
  private final Map<String, ForeignStores.Entry> matched = new LinkedHashMap<>();
  private final List<ForeignStores.Entry> others;

  public ForeignBinding(Ledger ledger, Map<String, Foreign> sinks) {
    this.ledger = ledger;
    this.sinks = sinks;
    this.others = new ArrayList<>(ledger.read(shared -> shared.foreignStores().all()));
    match((name, store) -> isAt(name, store) && store.name().equals(name));
    match((name, store) -> isAt(name, store) && !store.retired());
    match(this::isAt);
  }

  /** Registers each of a config's stores. Any other has left the config. */
  public static ForeignBinding bind(Ledger ledger, Map<String, Foreign> sinks) {
    ForeignBinding binding = new ForeignBinding(ledger, sinks);
    return binding.isInPlace()
        ? binding
        : ledger.locks().holding(Stores.LOCK, () -> new ForeignBinding(ledger, sinks).record());
  }

  /**
   * Registers them only if some store is unknown, and so undoes nothing that a newer config did.
   */
  public static ForeignBinding find(Ledger ledger, Map<String, Foreign> sinks) {
    ForeignBinding binding = new ForeignBinding(ledger, sinks);
    return binding.matched.size() == sinks.size() ? binding : bind(ledger, sinks);
  }

  /** By the name of the sink that points at each. */
  public Map<String, ForeignStores.Entry> configured() {
    return matched;
  }

  public List<ForeignStores.Entry> departed() {
    return others;
  }

  private void match(BiPredicate<String, ForeignStores.Entry> fits) {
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
        && mistakes().isEmpty()
        && matched.entrySet().stream()
            .allMatch(
                pair -> pair.getValue().name().equals(pair.getKey()) && !pair.getValue().retired());
  }

  /** A mistyped address that was then corrected is no store, unless a request has waited for it. */
  private List<ForeignStores.Entry> mistakes() {
    List<ForeignStores.Entry> unread =
        others.stream()
            .filter(store -> store.failed() && !store.answered() && !store.retired())
            .toList();
    return unread.isEmpty() || ledger.read(shared -> shared.erasures().pending()).isEmpty()
        ? unread
        : List.of();
  }

  private ForeignBinding record() {
    List<ForeignStores.Entry> mistakes = mistakes();
    others.removeAll(mistakes);
    ledger.write(
        shared -> {
          ForeignStores stores = shared.foreignStores();
          mistakes.forEach(stores::forget);
          others.stream()
              .filter(store -> sinks.containsKey(store.name()))
              .forEach(stores::setAside);
          // In two steps, since two sinks may have swapped their names.
          matched.replaceAll(
              (name, store) -> store.name().equals(name) ? store : stores.setAside(store));
          for (String name : sinks.keySet()) {
            ForeignStores.Entry store = matched.get(name);
            if (store == null) {
              stores.add(name, keyOf(name), addressOf(name));
            } else {
              stores.place(
                  store.name().equals(name) ? store : stores.rename(store, name),
                  keyOf(name),
                  addressOf(name));
            }
          }
          return true;
        });
    return new ForeignBinding(ledger, sinks);
  }

  /** The address is enough, since a fix often needs another login than an audit. */
  private boolean isAt(String name, ForeignStores.Entry store) {
    return keyOf(name).equals(store.location())
        || (store.address() != null && store.address().equals(addressOf(name)));
  }

  private Hash keyOf(String name) {
    return ledger.storeKey(
        locationOf(name).map(place -> "at " + place.identity()).orElse("named " + name));
  }

  private @Nullable String addressOf(String name) {
    return locationOf(name).map(Sink.Location::address).orElse(null);
  }

  private Optional<Sink.Location> locationOf(String name) {
    return requireNonNull(sinks.get(name)).store().location();
  }
}
