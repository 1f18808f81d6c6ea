package dev.staygone.ledger;

import static java.util.Objects.requireNonNull;

import dev.staygone.gate.LifecycleState;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Readers;
import dev.staygone.storage.Pagination;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Applies the journal's later entries to one source of a restored ledger, in one transaction. */
final class JournalReplay {
  /**
   * Added to the counter. It skips every sequence number that was used and did not reach the
   * journal, so that new fences are higher than all old ones.
   */
  private static final long MARGIN = 1L << 32;

  private static final String ACTOR = "journal";

  private final WriteTransaction tx;
  private final Transitions transitions;
  private final Set<Hash> erased = new HashSet<>();

  private JournalReplay(WriteTransaction tx) {
    this.tx = tx;
    this.transitions = tx.transitions;
  }

  static void run(SourceLedger source, JournalFile file, JournalFile.Head head) {
    Commit.run(
        source.ledger(), commit -> new JournalReplay(commit.lock(source)).replay(file, head));
  }

  private long replay(JournalFile file, JournalFile.Head head) {
    long counter = head.counter();
    Optional.ofNullable(head.export()).ifPresent(time -> tx.exportTimes().recall(time));
    long first = file.size();
    while (first > 0 && !file.entry(first - 1).isIn(tx)) {
      first--;
    }
    if (first < file.size()) {
      // An application that used the library since the restore may have given these numbers to
      // other entries.
      tx.sql()
          .update(
              "update staygone_journal set slot = slot + ? where slot >= ? and slot <= ?",
              MARGIN + counter,
              tx.source().slot(file.entry(first).number()),
              tx.source().lastSlot());
    }
    tx.state().counter += counter + MARGIN;
    RollbackRecovery.noteRecovery(tx);
    transitions.journal.disable();
    for (long from = first; from < file.size(); from += Pagination.SIZE) {
      List<JournalEntry> page =
          LongStream.range(from, Math.min(file.size(), from + Pagination.SIZE))
              .mapToObj(file::entry)
              .toList();
      transitions.rows.load(page.stream().map(JournalEntry::key).toList());
      page.forEach(this::apply);
      JournalEntry.add(tx, page);
    }
    Operator operator = new Operator(ACTOR, null);
    if (!erased.isEmpty()) {
      ErasureGate.erase(
          tx,
          ErasureGate.open(tx.source().ledger(), tx, ErasureLog.Basis.JOURNAL, operator, null),
          erased);
    }
    RollbackRecovery.voidProofs(
        tx, tx.catalog().sinks().stream().map(SourceCatalog.SinkEntry::id).toList());
    tx.decisions().add(operator, Decisions.Action.REPLAY, (file.size() - first) + " entries", null);

    return file.size() - first;
  }

  private void apply(JournalEntry entry) {
    LedgerRecord row = transitions.rows.get(entry.key());
    if (row != null && row.state == LifecycleState.ERASED) {
      return;
    }
    switch (entry.kind()) {
      case ERASED -> erased.add(entry.key());
      case DELETED -> {
        if (row == null) {
          transitions.rows.put(new LedgerRecord(entry.key(), null));
        }
        // Children that were deleted with a parent have entries of their own, so nothing cascades
        // here.
        transitions.deleteOne(
            IncomingChange.deletion(entry.key(), entry.key().toString(), entry.generation(), ACTOR),
            row == null ? entry.generation() : Math.max(entry.generation(), row.generation),
            requireNonNull(entry.cause()));
        transitions.children.orphanOnly(entry.key(), ACTOR);
      }
      case NARROWED -> narrow(entry, row);
      case SUBJECT_ERASED -> transitions.subjects.replay(entry);
      case RESTORED, RECREATED -> {
        if (row != null && !row.isLive()) {
          revive(entry, row);
        }
      }
    }
  }

  /**
   * The journal does not say which readers are left, so no one may read the record until it is
   * written again.
   */
  private void narrow(JournalEntry entry, @Nullable LedgerRecord row) {
    if (!tx.isPulled()) {
      // The write that narrowed it may be sent again, and so may older writes with more readers.
      transitions.ceilings.lower(entry.key(), entry.generation() - 1, Readers.NO_ONE);
      if (row != null) {
        transitions.narrow(row, Readers.NO_ONE, entry.generation(), ACTOR);
      }
    } else if (row != null) {
      transitions.outdate(row, ACTOR);
    }
  }

  /**
   * A recreated record's content is not in the backup. A writer must send it again, or it is
   * fetched again.
   */
  private void revive(JournalEntry entry, LedgerRecord row) {

    if (entry.kind() == JournalEntry.Kind.RESTORED
        && row.state == LifecycleState.DELETED
        && row.liveSince != 0) {
      transitions.restore(row, ACTOR);
    } else if (tx.source().isPulled()) {
      transitions.allowReturn(row);
    }
  }
}
