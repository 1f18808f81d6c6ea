package dev.staygone.ledger;

import dev.staygone.spi.Hash;
import java.util.Collection;
import java.util.List;

/**
 * Repairs a ledger that is behind one of its stores. Without the journal, nothing says what was
 * deleted in between. So the store's fences decide which records may be out of date.
 */
public final class RollbackRecovery {
  private static final String ACTOR = "rollback";

  /** No ledger hands out a higher fence, and adopting one would leave the counter no room. */
  public static final long HIGHEST_FENCE = 1L << 47;

  private RollbackRecovery() {}

  /**
   * The range of a source's changes on which a store and the ledger can differ.
   *
   * @param sent a fence above this in the store is from the lost period
   * @param recovered a record that changed after this sequence number is newer than the lost period
   */
  public record Gap(long sent, long recovered) {}

  /**
   * Raises the counters above the store's fences, so that deletions reach it. Nothing else is
   * delivered until {@link #end}.
   */
  public static void begin(Ledger ledger, int sink, long batch, long highestFence) {
    if (!isExpected(ledger, sink)) {
      ledger.sources().forEach(source -> source.update(RollbackRecovery::pause));
    }
    for (SourceLedger source : ledger.sources()) {
      source.update(
          tx -> {
            tx.state().counter = Math.max(tx.state().counter, highestFence);
            noteRecovery(tx);
            tx.outbox().renumber(sink);
            voidProofs(tx, List.of(sink));
          });
    }
    ledger.write(
        shared ->
            shared
                .sql()
                .update("update staygone_sink set ahead = 1, sent = ? where id = ?", batch, sink));
  }

  /** Whether the journal or another store has already revealed this rollback. */
  public static boolean isExpected(Ledger ledger, int sink) {
    return ledger.read(
        shared ->
            shared.sql().exists("staygone_sent where sink = ? and recovered is not null", sink));
  }

  /** Voids what passes, feeds and audits proved, since that dates from before the lost period. */
  static void voidProofs(WriteTransaction tx, List<Integer> sinks) {
    if (tx.isPulled()) {
      // Fetches that are under way got their sequence numbers from the ledger that was lost.
      tx.state().latestPass = tx.nextSequence();
    }
    tx.tellFeatures(feature -> feature.onRollback(tx, sinks));
  }

  static void noteRecovery(WriteTransaction tx) {
    tx.sql()
        .update(
            """
        insert into staygone_sent as s (sink, source, counter, recovered)
        select id, ?, 0, ? from staygone_sink where true
        on conflict (sink, source) do update set recovered = coalesce(s.recovered, excluded.recovered)""",
            tx.source().id(),
            tx.nextSequence());
  }

  public static Gap gap(ReadTransaction tx, int sink) {
    return tx.sql()
        .first(
            "select counter, coalesce(recovered, 0) from staygone_sent where sink = ? and source = ?",
            row -> new Gap(row.number(), row.number()),
            sink,
            tx.source().id())
        .orElse(new Gap(0, 0));
  }

  /**
   * Empties records that may have been deleted or redacted, until each is fetched or sent again.
   */
  public static void withdraw(WriteTransaction tx, Collection<Hash> keys, Gap gap) {
    tx.transitions.rows.load(keys);
    for (Hash key : keys) {
      LedgerRecord row = tx.transitions.rows.get(key);
      if (row != null && row.isLive() && row.lastEvent <= gap.recovered()) {
        tx.transitions.withdraw(row, ACTOR);
        if (tx.isPulled()) {
          tx.transitions.outdate(row, ACTOR);
        }
      }
    }
  }

  /**
   * Pauses the source, which could otherwise bring back what an operator deleted or erased in the
   * lost period.
   */
  public static void pause(WriteTransaction tx) {
    boolean departed =
        tx.configHistory().leftAt().isPresent() || tx.configHistory().has(null, false);
    if (tx.source().wasConfigured() && !departed) {
      tx.stopConditions().noteLostHistory();
    }
  }

  /** Marks the store and the ledger as in step again. */
  public static void end(Ledger ledger, int sink) {
    ledger.write(
        shared ->
            shared.sql().update("update staygone_sent set recovered = null where sink = ?", sink)
                + shared.sql().update("update staygone_sink set ahead = 0 where id = ?", sink));
  }
}
