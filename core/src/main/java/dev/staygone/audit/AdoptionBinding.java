package dev.staygone.audit;

import static java.util.Objects.requireNonNull;

import dev.staygone.audit.tables.Adoptions;
import dev.staygone.audit.tables.ForeignStores;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.registry.SourceRegistry;
import dev.staygone.spi.Problem;
import dev.staygone.spi.internal.SpellingAdvice;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Enters a config's adopted stores in their sources' windows, and notes those that have left. */
public final class AdoptionBinding {
  private AdoptionBinding() {}

  /** Registers every foreign store, as {@link ForeignBinding#bind} does, and then the adoptions. */
  public static void bind(Ledger ledger, SourceRegistry registry, Map<String, ForeignSink> sinks) {
    Map<String, Integer> sourceOfSink = new HashMap<>();
    sinks.forEach(
        (name, sink) -> {
          if (sink.isAdopted()) {
            sourceOfSink.put(name, sourceOf(registry, name, sink).ledger().id());
          }
        });
    Map<String, ForeignStores.Entry> stores = ForeignBinding.bind(ledger, sinks).configured();
    Map<Integer, Integer> sourceOfStore = new HashMap<>();
    sourceOfSink.forEach(
        (name, source) -> sourceOfStore.put(requireNonNull(stores.get(name)).id(), source));
    for (RegisteredSource registered : registry.withDeparted()) {
      bind(registered.ledger(), sourceOfStore);
    }
  }

  static RegisteredSource sourceOf(SourceRegistry registry, String name, ForeignSink sink) {
    String source = sink.sources().iterator().next();
    return registry
        .storedAs(source)
        .orElseThrow(
            () ->
                Problem.badInput(
                    "sinks.%s.sources names '%s', which is no source in the config."
                        .formatted(name, source),
                    SpellingAdvice.advice(source, registry.names())));
  }

  private static void bind(SourceLedger source, Map<Integer, Integer> sourceOfStore) {
    List<Adoptions.State> known = source.read(tx -> Adoptions.in(tx).all());
    for (Adoptions.State state : known) {
      Integer owner = sourceOfStore.get(state.store());
      if (owner != null && owner != source.id()) {
        // The other source's runs now judge every row.
        source.update(tx -> Adoptions.in(tx).end(state.store()));
      } else if (state.left() != (owner == null)) {
        source.update(tx -> Adoptions.in(tx).setLeft(state.store(), owner == null));
      }
    }
    sourceOfStore.forEach(
        (store, owner) -> {
          if (owner == source.id() && known.stream().noneMatch(state -> state.store() == store)) {
            source.update(tx -> Adoptions.in(tx).add(store));
          }
        });
  }
}
