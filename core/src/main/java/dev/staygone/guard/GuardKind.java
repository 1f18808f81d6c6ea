package dev.staygone.guard;

import dev.staygone.ledger.LedgerRecord;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Hash;
import dev.staygone.storage.sql.SqlWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What differs between a guard on an application's table and one on an index. */
interface GuardKind {
  /** Tells its triggers from those of other guards on the same table. It is a short plain name. */
  String label();

  /**
   * Its trigger functions. Each has a trigger named by {@link GuardHome#triggerName}, on every
   * partition too.
   */
  List<String> triggerFunctions();

  /** The template of its own part of the installation. */
  String template();

  /**
   * The values of that template's placeholders, beyond those that {@link GuardScript} knows.
   *
   * @throws Problem as bad input, if the table or the config allows no such guard
   */
  Map<String, String> placeholders(GuardedTable table, GuardHome home, boolean observe);

  /** Changes whenever the config calls for another installation. */
  String settings(GuardedTable table);

  /** Mends what may change without anyone's fault, before the guard is checked. */
  default void prepare(InstalledGuard guard) {}

  /** Takes the present state of records that were deleted or have returned, and are not erased. */
  void copyWitnesses(SqlWriter sql, GuardHome home, List<LedgerRecord> records);

  /** Deals with the held rows, and whatever else only this kind has. */
  void exchange(InstalledGuard guard);

  /**
   * Waits a little for writers that may have missed the latest witnesses, and says so if any is
   * still at work.
   */
  default Optional<Advice> awaitWriters(InstalledGuard guard) {
    return Optional.empty();
  }

  /** Drops the rows that it may hold of these erased records under other IDs. */
  default void dropAliases(InstalledGuard guard, Set<Hash> erased) {}

  /** The rows whose parent was deleted. */
  default GuardStatus.@Nullable Orphans orphans(InstalledGuard guard) {
    return null;
  }
}
