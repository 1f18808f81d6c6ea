package dev.staygone.guard.tables;

import dev.staygone.ledger.ClockRepair;
import dev.staygone.ledger.FeatureTables;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.spi.Hash;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Keeps what a guard will need to recognize a record, just before an erasure removes its ID. */
public final class GuardTables implements FeatureTables {
  @Override
  public Set<String> contentFreeTables() {
    return Set.of("staygone_guard", "staygone_erased_digest");
  }

  @Override
  public void erase(WriteTransaction tx, List<Hash> keys) {
    Stream<String> mirrored =
        tx.records().find(keys).values().stream()
            .filter(record -> tx.source().keyOf(record.id()).equals(record.key()))
            .map(LedgerRecord::id);
    ErasedDigests.in(tx).keep(mirrored.toList());
  }

  @Override
  public void onClockStep(WriteTransaction tx, ClockRepair repair) {
    GuardRegistry.in(tx).limitTimes(tx.now());
  }
}
