package dev.staygone.audit;

import dev.staygone.audit.tables.SavedRows;
import dev.staygone.deliver.StoreMatch;
import dev.staygone.gate.DeletionCause;
import dev.staygone.gate.LifecycleState;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.StoreRegistry;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Hash;
import dev.staygone.storage.lock.Locks;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Saves the rows that one fix removes, so that it can be undone. It never saves an erased record's.
 */
final class RowSaver {
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

  private final AuditTarget target;
  private @Nullable Ledger otherLedger;
  private SavedRows.@Nullable Fix fix;
  private long rows;

  /** A row that is about to be removed. */
  record Removed(FetchRequest record, String text, ForeignStore.SavedRow saved) {}

  RowSaver(AuditTarget target) {
    this.target = target;
  }

  Optional<SavedRows.Fix> fix() {
    return Optional.ofNullable(fix);
  }

  void save(List<Removed> removed) {
    if (removed.isEmpty()) {
      return;
    }
    SavedRows.Fix into = fix == null ? begin() : fix;
    fix = into;
    Ledger other = otherLedger;
    if (other == null) {
      // Under the source's lock, which an erasure takes too.
      target
          .ledger()
          .update(
              tx -> {
                Map<Hash, LedgerRecord> known =
                    tx.records().find(removed.stream().map(one -> one.record().key()).toList());
                known.values().removeIf(record -> record.state() != LifecycleState.ERASED);
                SavedRows.in(tx)
                    .add(
                        into,
                        numbered(
                            removed, record -> known.containsKey(record.key()), FetchRequest::key));
              });
      return;
    }
    // No erasure can complete while this is held, so one that begins now finds the rows.
    try (Locks.Held unused = other.locks().acquire(StoreRegistry.LOCK)) {
      Set<String> erased =
          FixUndo.deletedFor(
              Set.of(DeletionCause.ERASURE),
              other.sources(),
              removed.stream().map(one -> one.record().id()).toList());
      other.write(
          shared ->
              SavedRows.in(shared)
                  .add(
                      into,
                      numbered(
                          removed,
                          record -> erased.contains(record.id()),
                          record -> other.storeKey("record " + record.id()))));
    }
  }

  private List<SavedRows.Row> numbered(
      List<Removed> removed, Predicate<FetchRequest> erased, Function<FetchRequest, Hash> key) {
    List<SavedRows.Row> numbered = new ArrayList<>();
    for (Removed one : removed) {
      if (!erased.test(one.record())) {
        numbered.add(
            new SavedRows.Row(
                ++rows, key.apply(one.record()), one.record().id(), one.text(), one.saved()));
      }
    }

    return numbered;
  }

  private SavedRows.Fix begin() {
    Supplier<Ledger> elsewhere = target.savedRowsIn();
    Ledger ledger = elsewhere == null ? target.ledger().ledger() : elsewhere.get();
    if (elsewhere != null) {
      otherLedger = ledger;
      FixUndo.purgeUnowned(ledger);
    }
    Instant now = ledger.now();
    long number = ledger.write(shared -> shared.catalog().nextSequence());
    StoreMatch<SavedRows.Fix> store = FixUndo.locate(ledger, target.name(), target.sink().store());
    return new SavedRows.Fix(
        STAMP.format(now) + "-" + number,
        number,
        elsewhere == null ? target.ledger().id() : SavedRows.NO_SOURCE,
        now,
        now.plus(target.ledger().policy().purgeAfter()),
        store.keyOf(target.name()),
        store.addressOf(target.name()),
        false);
  }
}
