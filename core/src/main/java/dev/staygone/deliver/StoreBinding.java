package dev.staygone.deliver;

import static java.util.Objects.requireNonNull;

import dev.staygone.audit.tables.AuditLog;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.SourceCatalog;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.StoreRegistry;
import dev.staygone.spi.Sink;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Matches a config's sinks with the stores that the ledger knows. */
final class StoreBinding {
  private final Ledger ledger;
  private final Map<String, Sink> sinks;
  private final boolean wholeConfig;
  private final StoreMatch<SourceCatalog.SinkEntry> match;

  private StoreBinding(Ledger ledger, Map<String, Sink> sinks, boolean wholeConfig) {
    this.ledger = ledger;
    this.sinks = sinks;
    this.wholeConfig = wholeConfig;
    this.match =
        new StoreMatch<>(
            ledger,
            sinks.keySet(),
            name -> requireNonNull(sinks.get(name)).location(),
            ledger.read(tx -> tx.catalog().sinks()));
    match.pair((name, store) -> isAt(name, store) && store.name().equals(name));
    match.pair((name, store) -> isAt(name, store) && !store.retired());
    match.pair(this::isAt);
    // An earlier release kept no location.
    match.pair((name, store) -> store.location() == null && store.name().equals(name));
  }

  static List<RegisteredSink> bind(Ledger ledger, Map<String, Sink> sinks, boolean wholeConfig) {
    StoreBinding binding = new StoreBinding(ledger, sinks, wholeConfig);
    List<RegisteredSink> bound =
        binding.isInPlace()
            ? binding.registeredSinks()
            : ledger
                .locks()
                .holding(
                    StoreRegistry.LOCK,
                    () -> new StoreBinding(ledger, sinks, wholeConfig).record());
    ledger.copyStoresToJournal();
    return bound;
  }

  private boolean isInPlace() {
    return match.matched().size() == sinks.size()
        && leaving().isEmpty()
        && match.matched().entrySet().stream()
            .allMatch(
                pair -> {
                  String name = pair.getKey();
                  SourceCatalog.SinkEntry store = pair.getValue();
                  return isAt(name, store)
                      && store.name().equals(name)
                      && Objects.equals(store.address(), match.addressOf(name))
                      && store.leftAt() == null
                      && !store.retired();
                });
  }

  private List<SourceCatalog.SinkEntry> leaving() {
    return match.others().stream()
        .filter(store -> wholeConfig && !store.retired() && store.leftAt() == null)
        .toList();
  }

  private List<RegisteredSink> record() {
    match.pair(
        (name, store) ->
            wholeConfig
                && store.isTracked()
                && store.address() != null
                && match
                    .locationOf(name)
                    .filter(place -> place.takeOver(requireNonNull(store.address())))
                    .isPresent());
    for (SourceCatalog.SinkEntry store : match.matched().values()) {
      if (store.retired()) {
        // A retired store has missed deletions.
        ledger.sources().forEach(source -> source.update(tx -> AuditLog.in(tx).demand(store.id())));
      }
      DetachedStore.end(ledger, store);
    }
    ledger.sources().forEach(SourceLedger::noteTime);
    return ledger.write(
        tx -> {
          StoreRegistry.Writer registry = tx.stores();
          leaving().forEach(store -> registry.markLeft(store.id(), ledger.now()));
          match.others().stream()
              .filter(store -> sinks.containsKey(store.name()))
              .forEach(store -> registry.rename(store, registry.formerName(store)));
          // In two steps, since two sinks may have swapped their names.
          match
              .matched()
              .replaceAll(
                  (name, store) ->
                      store.name().equals(name)
                          ? store
                          : registry.rename(store, registry.formerName(store)));
          match
              .matched()
              .replaceAll(
                  (name, store) ->
                      store.name().equals(name) ? store : registry.rename(store, name));
          for (String name : sinks.keySet()) {
            registry.place(
                match.matched().computeIfAbsent(name, tx.catalog()::addSink),
                match.keyOf(name),
                match.addressOf(name));
          }
          return registeredSinks();
        });
  }

  private List<RegisteredSink> registeredSinks() {
    return sinks.entrySet().stream()
        .map(
            sink ->
                new RegisteredSink(
                    requireNonNull(match.matched().get(sink.getKey())).id(),
                    sink.getKey(),
                    sink.getValue()))
        .toList();
  }

  private boolean isAt(String name, SourceCatalog.SinkEntry store) {
    return match.keyOf(name).equals(store.location());
  }
}
