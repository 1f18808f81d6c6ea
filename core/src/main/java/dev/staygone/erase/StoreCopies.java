package dev.staygone.erase;

import dev.staygone.audit.ForeignBinding;
import dev.staygone.audit.ForeignSink;
import dev.staygone.audit.SourceFolder;
import dev.staygone.audit.tables.Adoptions;
import dev.staygone.audit.tables.ForeignStores;
import dev.staygone.deliver.DetachedStore;
import dev.staygone.deliver.RegisteredSink;
import dev.staygone.engine.Engine;
import dev.staygone.ledger.Decisions;
import dev.staygone.ledger.ErasureLog;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.SourceCatalog;
import dev.staygone.ledger.StoreRegistry;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Problem;
import dev.staygone.spi.internal.SpellingAdvice;
import dev.staygone.storage.lock.Locks;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a sweep through every store that a sink points at or once did, managed or not. */
record StoreCopies(Engine engine, Map<String, ForeignSink> foreign) {
  /** Takes the name of the unmanaged sink, if any, whose files a fix allows to be rewritten. */
  void erase(ErasureSweep sweep, @Nullable String fixed) {
    Ledger ledger = engine.ledger();
    ForeignBinding.find(ledger, foreign);
    // Readings are stored by the store's name. The lock keeps a process with another config from
    // giving that name to another store.
    try (Locks.Held unused = ledger.locks().acquire(StoreRegistry.LOCK)) {
      List<RegisteredSink> sinks = engine.delivery().sinks();
      engine
          .workspace()
          .inParallel(
              sinks,
              to ->
                  known().stream()
                      .filter(store -> store.id() == to.id() && !store.retired())
                      .forEach(
                          store ->
                              sweep.erase(
                                  new RegisteredCopy(
                                      StoreRegistry.copyName(store.name()),
                                      new SinkCopy(ledger, engine.delivery(), to)))));
      for (SourceCatalog.SinkEntry store : known()) {
        if (store.retired() || sinks.stream().noneMatch(to -> to.id() == store.id())) {
          declareAbsent(sweep, store);
        }
      }
      new ForeignCopies(
              ledger,
              foreign,
              sweep,
              source ->
                  new NestedFiles(
                      source, engine.sources().storedAs(source.name()).flatMap(SourceFolder::of)))
          .readBack(fixed);
    }
  }

  private List<SourceCatalog.SinkEntry> known() {
    return engine.ledger().read(shared -> shared.catalog().sinks());
  }

  private static void declareAbsent(ErasureSweep sweep, SourceCatalog.SinkEntry store) {
    String copy = StoreRegistry.copyName(store.name());
    if (store.retired()) {
      declareRetired(sweep, copy);
    } else if (store.store() == null) {
      sweep.declare(
          copy,
          ErasureLog.CopyState.NOT_COVERED,
          "It left the config before anything was delivered to it.");
    } else {
      declareDeparted(sweep, copy, store.name());
    }
  }

  static void declareRetired(ErasureSweep sweep, String copy) {
    sweep.declare(
        copy, ErasureLog.CopyState.RETIRED, "A person retired it, and answers for its store.");
  }

  static void declareDeparted(ErasureSweep sweep, String copy, String name) {
    sweep.declare(
        copy,
        ErasureLog.CopyState.PENDING,
        "It has left the config. Put it back or, once its store is destroyed, run: staygone sinks retire "
            + name);
  }

  /** Takes each store of this name that has left the config out of the registry. */
  void retire(String name, Operator operator) {
    Ledger ledger = engine.ledger();
    List<SourceCatalog.SinkEntry> ours =
        known().stream()
            .filter(
                store -> engine.delivery().sinks().stream().noneMatch(to -> to.id() == store.id()))
            .toList();
    List<ForeignStores.Entry> theirs = new ForeignBinding(ledger, foreign).departed();
    List<String> names =
        Stream.concat(
                ours.stream().map(SourceCatalog.SinkEntry::name),
                theirs.stream().map(ForeignStores.Entry::name))
            .toList();
    if (!names.contains(name)) {
      throw foreign.containsKey(name)
              || known().stream().anyMatch(store -> store.name().equals(name))
          ? Problem.badInput(
              "Sink '" + name + "' is still in the config.",
              "Remove it there, and destroy its store, first.")
          : Problem.notFound(
              "The ledger knows no sink '" + name + "'.", SpellingAdvice.advice(name, names));
    }
    Decisions.logRetirement(ledger, operator, "sink " + name);
    ours.stream()
        .filter(store -> store.name().equals(name))
        .forEach(
            store -> {
              DetachedStore.end(ledger, store);
              ledger.write(shared -> shared.stores().retire(store.id()));
            });
    theirs.stream()
        .filter(store -> store.name().equals(name))
        .forEach(
            store -> {
              ledger
                  .sources()
                  .forEach(source -> source.update(tx -> Adoptions.in(tx).end(store.id())));
              ledger.write(shared -> ForeignStores.in(shared).retire(store));
            });
  }

  /** Why a request still waits for an unmanaged sink's files, if one does. */
  Optional<Advice> whyStillPending(String name) {
    return Optional.ofNullable(new ForeignBinding(engine.ledger(), foreign).configured().get(name))
        .filter(ForeignStores.Entry::needsRewrite)
        .flatMap(
            store ->
                engine
                    .ledger()
                    .read(
                        shared ->
                            shared.erasures().pending().stream()
                                .flatMap(
                                    request -> shared.erasures().readings(request.id()).stream())
                                .filter(
                                    one ->
                                        one.copy().equals(store.copyName())
                                            && one.state() == ErasureLog.CopyState.PENDING)
                                .findFirst()))
        .map(
            reading ->
                new Advice("An erasure still waits for sink '" + name + "'.", reading.verified()));
  }
}
