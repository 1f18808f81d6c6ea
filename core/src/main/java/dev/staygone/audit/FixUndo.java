package dev.staygone.audit;

import dev.staygone.audit.tables.SavedRows;
import dev.staygone.deliver.StoreMatch;
import dev.staygone.gate.DeletionCause;
import dev.staygone.ledger.Decisions;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.StoreRegistry;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.storage.Pagination;
import dev.staygone.storage.lock.Locks;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Puts back the rows that a fix removed. It is safe to repeat. */
public final class FixUndo {
  private final Ledger ledger;
  private final SavedRows.Fix fix;
  private final List<SourceLedger> sources;
  private final Consumer<List<String>> returning;
  private long rows;

  private FixUndo(Ledger ledger, SavedRows.Fix fix, Consumer<List<String>> returning) {
    this.returning = returning;
    this.ledger = ledger;
    this.fix = fix;
    this.sources =
        ledger.sources().stream()
            .filter(source -> fix.source() == SavedRows.NO_SOURCE || fix.source() == source.id())
            .toList();
  }

  /** Without an ID, it takes the store's latest fix that was not undone. */
  public static UndoReport run(
      Ledger ledger, String name, ForeignStore store, @Nullable String fix, Operator operator) {
    return run(ledger, name, store, fix, operator, ids -> {});
  }

  /** The same, and gives the IDs of records just before their rows go back. */
  static UndoReport run(
      Ledger ledger,
      String name,
      ForeignStore store,
      @Nullable String fix,
      Operator operator,
      Consumer<List<String>> returning) {
    store.checkWritable();
    ForeignStore.Rows target =
        store
            .rows()
            .orElseThrow(
                () ->
                    Problem.badInput(
                        "Sink '"
                            + name
                            + "' gives only its IDs, so no fix saves its rows and none can be put back.",
                        "If it had a text column at the time of the fix, set that again."));
    purgeUnowned(ledger);
    return new FixUndo(ledger, choose(ledger, name, store, fix), returning)
        .restore(target, name, operator);
  }

  private static SavedRows.Fix choose(
      Ledger ledger, String name, ForeignStore store, @Nullable String id) {
    StoreMatch<SavedRows.Fix> place = locate(ledger, name, store);
    // The same address is enough, since two commands may use two logins.
    Predicate<SavedRows.Fix> isOfStore =
        fix ->
            fix.location().equals(place.keyOf(name))
                || (fix.address() != null && fix.address().equals(place.addressOf(name)));
    SavedRows.Fix found =
        ledger.read(shared -> SavedRows.in(shared).fixes()).stream()
            .filter(fix -> id == null ? isOfStore.test(fix) && !fix.undone() : fix.id().equals(id))
            .findFirst()
            .orElseThrow(
                () ->
                    Problem.notFound(
                        id == null
                            ? "There is no fix of that store to undo."
                            : "There is no fix with that ID.",
                        "Use the folder or the config that the fix used. Its rows are kept only until purge_after."));
    if (!isOfStore.test(found)) {
      throw Problem.badInput(
          "Fix %s was made in another store%s. Nothing was put back."
              .formatted(found.id(), found.address() == null ? "" : ": " + found.address()),
          "Name that store.");
    }
    return found;
  }

  static StoreMatch<SavedRows.Fix> locate(Ledger ledger, String name, ForeignStore store) {
    return new StoreMatch<>(ledger, Set.of(name), sink -> store.location(), List.of());
  }

  /** A ledger without a config has no sync to purge it, so each fix and each undo does. */
  static void purgeUnowned(Ledger ledger) {
    if (ledger.sources().isEmpty()
        && ledger.write(shared -> SavedRows.in(shared).purgeUnowned(ledger.now())) > 0) {
      var unused = ledger.files().rewrite();
    }
  }

  /** Those of these IDs that one of the sources has deleted for one of these causes. */
  static Set<String> deletedFor(
      Set<DeletionCause> causes, List<SourceLedger> sources, List<String> ids) {
    Set<String> found = new HashSet<>();
    for (SourceLedger source : sources) {
      Map<Hash, LedgerRecord> known =
          source.read(tx -> tx.records().find(ids.stream().map(source::keyOf).toList()));
      ids.stream()
          .filter(
              id ->
                  SourceEvidence.deletionOf(known.get(source.keyOf(id)))
                      .filter(witness -> causes.contains(witness.cause()))
                      .isPresent())
          .forEach(found::add);
    }
    return found;
  }

  private UndoReport restore(ForeignStore.Rows store, String name, Operator operator) {
    if (fix.source() != SavedRows.NO_SOURCE) {
      sources.forEach(
          source ->
              source.update(
                  tx ->
                      tx.decisions()
                          .add(
                              operator,
                              Decisions.Action.UNDO_FIX,
                              "sink " + name + ", fix " + fix.id(),
                              null)));
    }
    long barred = 0;
    for (long after = 0; ; ) {
      // No erasure can read the store back between the reading of a page and its return.
      try (Locks.Held unused = ledger.locks().acquire(StoreRegistry.LOCK)) {
        long from = after;
        List<SavedRows.Row> page = ledger.read(shared -> SavedRows.in(shared).page(fix, from));
        if (page.isEmpty()) {
          break;
        }
        restore(page, store);
        after = page.get(page.size() - 1).number();
      }
    }
    long records = 0;
    for (List<Map.Entry<Hash, String>> page :
        Pagination.<Map.Entry<Hash, String>, Hash>pages(
            Hash.ZERO,
            after -> ledger.read(shared -> SavedRows.in(shared).records(fix, after)),
            Map.Entry::getKey)) {
      records += page.size();
      barred += barredAmong(page.stream().map(Map.Entry::getValue).toList()).size();
    }
    ledger.write(shared -> SavedRows.in(shared).markUndone(fix));
    return new UndoReport(fix.id(), records - barred, rows, barred);
  }

  private void restore(List<SavedRows.Row> page, ForeignStore.Rows store) {
    Set<String> barred = barredAmong(page.stream().map(SavedRows.Row::id).toList());
    List<ForeignStore.SavedRow> allowed =
        page.stream().filter(row -> !barred.contains(row.id())).map(SavedRows.Row::saved).toList();
    if (!allowed.isEmpty()) {
      returning.accept(
          page.stream().map(SavedRows.Row::id).filter(id -> !barred.contains(id)).toList());
      store.restore(allowed);
      rows += allowed.size();
    }
  }

  private Set<String> barredAmong(List<String> ids) {
    return deletedFor(Set.of(DeletionCause.OPERATOR, DeletionCause.ERASURE), sources, ids);
  }
}
