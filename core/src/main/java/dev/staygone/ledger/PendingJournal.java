package dev.staygone.ledger;

import dev.staygone.gate.DeletionCause;
import dev.staygone.spi.Hash;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The journal entries of one transaction. They commit to a table, and are copied from there. */
final class PendingJournal {
  private final WriteTransaction tx;
  private final List<JournalEntry> entries = new ArrayList<>();
  private boolean enabled = true;
  private boolean changed;

  PendingJournal(WriteTransaction tx) {
    this.tx = tx;
  }

  void add(
      long number,
      JournalEntry.Kind kind,
      Hash key,
      long generation,
      @Nullable DeletionCause cause) {
    changed = true;
    if (enabled) {
      entries.add(new JournalEntry(number, kind, key, generation, cause, tx.now()));
    }
  }

  /**
   * For a change that needs no entry. The journal must still learn how far the counter has come.
   */
  void noteChange() {
    changed = true;
  }

  /** For a replay, whose entries are in the journal already, and for a backup, which has none. */
  void disable() {
    enabled = false;
  }

  boolean isCopyDue() {
    return enabled && changed;
  }

  void flush() {
    JournalEntry.add(tx, entries);
    entries.clear();
  }
}
