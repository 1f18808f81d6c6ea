package dev.staygone.ledger;

import static java.util.Objects.requireNonNull;

import dev.staygone.gate.Cause;
import dev.staygone.gate.State;
import dev.staygone.gate.Witness;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Readers;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Brings a source in a ledger from a backup up to its journal, in one transaction. */
final class JournalReplay {
  /**
   * Past any number that was drawn and not yet noted in the journal, so that no sink takes a new
   * fence for an old one.
   */
  private static final long MARGIN = 1L << 32;

  private static final String ACTOR = "journal";

  private final Transaction tx;
  private final Transitions transitions;
  private final Set<Hash> erased = new HashSet<>();

  private JournalReplay(Transaction tx) {
    this.tx = tx;
    this.transitions = tx.transitions;
  }

  static void run(SourceLedger source, JournalFile file, JournalFile.Head head) {
    source
        .ledger()
        .write(
            shared ->
                source.writeWithin(shared.sql, tx -> new JournalReplay(tx).replay(file, head)));
  }

  private long replay(JournalFile file, JournalFile.Head head) {
    long counter = head.counter();
    Optional.ofNullable(head.export()).ifPresent(time -> tx.exports().recall(tx, time));
    long first = file.size();
    while (first > 0 && !file.entry(first - 1).isIn(tx)) {
      first--;
    }
    if (first < file.size()) {
      // An application that used the library meanwhile may have given these numbers to other
      // entries.
      tx.sql.update(
          "update staygone_journal set slot = slot + ? where slot >= ? and slot <= ?",
          MARGIN + counter,
          tx.source.slot(file.entry(first).number()),
          tx.source.lastSlot());
    }
    tx.state().counter += counter + MARGIN;
    Rollback.noteRecovery(tx);
    transitions.stopJournal();
    for (long from = first; from < file.size(); from += Paged.SIZE) {
      List<JournalEntry> page =
          LongStream.range(from, Math.min(file.size(), from + Paged.SIZE))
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
          ErasureGate.open(tx.source.ledger(), tx.sql, ErasureLog.Basis.JOURNAL, operator, null),
          erased);
    }
    if (tx.isPulled()) {
      // Answers that are on their way were numbered by the ledger that was lost.
      tx.state().latestPass = tx.draw();
      tx.feed().endTrust(tx);
      tx.buckets().demandPass(tx);
    }
    tx.decisions()
        .add(tx, operator, Decisions.Action.REPLAY, (file.size() - first) + " entries", null);
    // The sinks are ahead of the ledger now, so each is due for an audit.
    tx.catalog().sinks().forEach(sink -> tx.audits().demand(tx, sink.id()));
    return file.size() - first;
  }

  private void apply(JournalEntry entry) {
    LedgerRecord row = transitions.rows.get(entry.key());
    if (row != null && row.state == State.ERASED) {
      return;
    }
    switch (entry.kind()) {
      case ERASED -> erased.add(entry.key());
      case DELETED -> {
        if (row == null) {
          transitions.rows.put(new LedgerRecord(entry.key(), null));
        }
        // Children that went with a parent have entries of their own, so none is cascaded here.
        transitions.deleteOne(
            Incoming.deletion(entry.key(), entry.key().toString(), entry.generation(), ACTOR),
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

  /** The journal does not say who is left, so no one reads the record until it comes again. */
  private void narrow(JournalEntry entry, @Nullable LedgerRecord row) {
    if (!tx.isPulled()) {
      // The write that narrowed it may be sent again, and so may those before it.
      transitions.ceilings.lower(entry.key(), entry.generation() - 1, Readers.NO_ONE);
      if (row != null) {
        transitions.narrow(row, Readers.NO_ONE, entry.generation(), ACTOR);
      }
    } else if (row != null) {
      transitions.outdate(row, ACTOR);
    }
  }

  /**
   * A recreation's content is not in the backup. A writer must send it again, and a pulled source
   * is asked.
   */
  private void revive(JournalEntry entry, LedgerRecord row) {
    Witness witness = requireNonNull(row.witness);
    if (entry.kind() == JournalEntry.Kind.RESTORED
        && row.state == State.DELETED
        && row.liveSince != 0) {
      transitions.restore(row, ACTOR);
    } else if (tx.source.isPulled()) {
      // The one cause under which a record returns without review.
      row.witness = new Witness(witness.generation(), witness.at(), Cause.ACCESS_LOST, false);
      transitions.rows.put(row);
      // What the backup holds for review has been decided since.
      transitions.rows.holdsOf(row.key).forEach(tx.holds()::remove);
    }
  }
}
