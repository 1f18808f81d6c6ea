package dev.staygone.ledger;

import dev.staygone.spi.Hash;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/**
 * Tables that a feature keeps in the ledger's database. The ledger does not know them, so it calls
 * these methods when they must change too, inside the transaction that has the cause.
 */
public interface FeatureTables {
  /** The tables that can hold a record's ID or content. An erasure rewrites their files. */
  default Set<String> erasedTables() {
    return Set.of();
  }

  /** All the others. A test fails for a table that no feature lists. */
  Set<String> contentFreeTables();

  /** Those of these records whose ID or content is in one of the tables. */
  default Collection<Hash> holding(ReadTransaction tx, Collection<Hash> keys) {
    return Set.of();
  }

  /** Removes the IDs and content of these records. */
  default void erase(WriteTransaction tx, List<Hash> keys) {}

  /** Like {@link #erase}, in a backup from before the source of these records was added. */
  default void eraseWithoutSource(SharedWrite tx, SourceLedger source, List<Hash> keys) {}

  /** Drops the content whose time is up by now, and returns whether there was any. */
  default boolean purge(WriteTransaction tx, Instant now) {
    return false;
  }

  /** The ledger went back in time, and these sinks may have changes that it has lost. */
  default void onRollback(WriteTransaction tx, List<Integer> sinks) {}

  /** The wall clock stepped back, so stored times may lie in the future. */
  default void onClockStep(WriteTransaction tx, ClockRepair repair) {}

  /** A pulled source has another location or mapping. */
  default void onSettingsChange(WriteTransaction tx) {}

  default void onRename(WriteTransaction tx, String newName) {}

  default void onPause(WriteTransaction tx, Pause pause) {}

  default void onResume(WriteTransaction tx) {}
}
