package dev.staygone.ledger;

import dev.staygone.gate.LifecycleState;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.storage.Pagination;
import dev.staygone.storage.lock.Locks;
import java.util.List;

/**
 * Moves a pulled source to another location or mapping. Each record is then out of date, so no one
 * may read it until it has been fetched again.
 */
public final class SettingsChange {
  private static final String ACTOR = "changed settings";

  private SettingsChange() {}

  /**
   * Whether a change of settings caused this event, so that the record's next update is no edit.
   */
  static boolean caused(History.Event event) {
    return event.actor().equals(ACTOR);
  }

  public static Problem mismatch(String source) {
    return Problem.failed(
        "The records of source '%s' were fetched from another location, or with another mapping, than this config has. Search hides them."
            .formatted(source),
        "If this config is the newest, run 'staygone sync %s'. Restart any service that runs with an older one."
            .formatted(source));
  }

  /** Does nothing where the settings are the same. It is safe to repeat after a crash. */
  public static void follow(SourceLedger source) {
    if (source.read(ReadTransaction::hasCurrentSettings)) {
      return;
    }
    try (Locks.Held unused = source.ledger().locks().acquire(SourceLock.SETTINGS.of(source))) {
      if (source.read(ReadTransaction::hasCurrentSettings)) {
        return;
      }
      // This hash matches no config, so every process hides the records and refuses fetch results
      // meanwhile.
      source.update(tx -> tx.state().settings = Hash.ZERO);
      Pagination.<LedgerRecord, Hash>pages(
              Hash.ZERO, after -> source.write(tx -> outdate(tx, after)), LedgerRecord::key)
          .forEach(page -> {});
      source.update(SettingsChange::finish);
    }
  }

  private static List<LedgerRecord> outdate(WriteTransaction tx, Hash after) {
    List<LedgerRecord> page = tx.records().inState(LifecycleState.LIVE, after, Pagination.SIZE);
    page.forEach(row -> tx.transitions.outdate(row, ACTOR));
    return page;
  }

  private static void finish(WriteTransaction tx) {
    tx.state().settings = tx.source().settings();
    tx.beginPass();

    // The cursor means nothing at another location, and the pass finds everything that it would
    // have.
    tx.state().cursor = null;
    tx.state().namesReaders = false;
    tx.tellFeatures(feature -> feature.onSettingsChange(tx));
    tx.exportTimes().forget();
  }
}
