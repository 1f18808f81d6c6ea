package dev.staygone.audit;

import static java.util.Objects.requireNonNull;

import dev.staygone.audit.tables.ForeignStores;
import dev.staygone.deliver.StoreMatch;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.StoreRegistry;
import java.util.List;
import java.util.Map;

/**
 * Matches a config's unmanaged and adopted sinks with the stores that the ledger knows, by what
 * they point at.
 */
public final class ForeignBinding {
  private final Ledger ledger;
  private final Map<String, ForeignSink> sinks;
  private final StoreMatch<ForeignStores.Entry> match;

  public ForeignBinding(Ledger ledger, Map<String, ForeignSink> sinks) {
    this.ledger = ledger;
    this.sinks = sinks;
    this.match =
        new StoreMatch<>(
            ledger,
            sinks.keySet(),
            name -> requireNonNull(sinks.get(name)).store().location(),
            ledger.read(tx -> ForeignStores.in(tx).all()));
    match.pair((name, store) -> isAt(name, store) && store.name().equals(name));
    match.pair((name, store) -> isAt(name, store) && !store.retired());
    match.pair(this::isAt);
  }

  /** Registers each of a config's stores. Any other has left the config. */
  public static ForeignBinding bind(Ledger ledger, Map<String, ForeignSink> sinks) {
    ForeignBinding binding = new ForeignBinding(ledger, sinks);
    return binding.isInPlace()
        ? binding
        : ledger
            .locks()
            .holding(StoreRegistry.LOCK, () -> new ForeignBinding(ledger, sinks).record());
  }

  /**
   * Registers the stores only if one is unknown, so that it undoes nothing that a newer config did.
   */
  public static ForeignBinding find(Ledger ledger, Map<String, ForeignSink> sinks) {
    ForeignBinding binding = new ForeignBinding(ledger, sinks);
    return binding.match.matched().size() == sinks.size() ? binding : bind(ledger, sinks);
  }

  /** By the name of the sink that points at each. */
  public Map<String, ForeignStores.Entry> configured() {
    return match.matched();
  }

  public List<ForeignStores.Entry> departed() {
    return match.others();
  }

  private boolean isInPlace() {
    return match.matched().size() == sinks.size()
        && mistyped().isEmpty()
        && match.matched().entrySet().stream()
            .allMatch(pair -> isAsConfigured(pair.getKey(), pair.getValue()));
  }

  private boolean isAsConfigured(String name, ForeignStores.Entry store) {
    return store.name().equals(name) && store.adopted() == isAdopted(name) && !store.retired();
  }

  private boolean isAdopted(String name) {
    return requireNonNull(sinks.get(name)).isAdopted();
  }

  /**
   * Stores that left the config without ever being read, as after a typo in the address. They are
   * forgotten, unless an erasure is pending.
   */
  private List<ForeignStores.Entry> mistyped() {
    List<ForeignStores.Entry> unread =
        match.others().stream()
            .filter(store -> store.failed() && !store.answered() && !store.retired())
            .toList();
    return unread.isEmpty() || ledger.read(tx -> tx.erasures().pending()).isEmpty()
        ? unread
        : List.of();
  }

  private ForeignBinding record() {
    List<ForeignStores.Entry> mistyped = mistyped();
    match.others().removeAll(mistyped);
    ledger.write(
        tx -> {
          ForeignStores.Writer stores = ForeignStores.in(tx);
          mistyped.forEach(stores::forget);
          match.others().stream()
              .filter(store -> sinks.containsKey(store.name()))
              .forEach(stores::setAside);
          // In two steps, since two sinks may have swapped their names.
          match
              .matched()
              .replaceAll(
                  (name, store) -> store.name().equals(name) ? store : stores.setAside(store));
          for (String name : sinks.keySet()) {
            ForeignStores.Entry store = match.matched().get(name);
            if (store == null) {
              stores.add(name, match.keyOf(name), match.addressOf(name), isAdopted(name));
            } else {
              stores.place(
                  store.name().equals(name) ? store : stores.rename(store, name),
                  match.keyOf(name),
                  match.addressOf(name),
                  isAdopted(name));
            }
          }
          return true;
        });
    return new ForeignBinding(ledger, sinks);
  }

  /** The same address is enough, since a fix often uses another login than an audit. */
  private boolean isAt(String name, ForeignStores.Entry store) {
    return match.keyOf(name).equals(store.location())
        || (store.address() != null && store.address().equals(match.addressOf(name)));
  }
}
