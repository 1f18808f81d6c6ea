package dev.staygone.ledger;

import dev.staygone.spi.Hash;
import java.util.Collection;

/**
 * Mends a ledger that one of its stores is ahead of. Without the journal no one knows what was
 * deleted in between, so the store's fences have to say which records cannot be believed.
 */
public final class Rollback {
  private static final String ACTOR = "rollback";

  /** A higher fence was not drawn by a ledger, and would leave the counter no room. */
  public static final long HIGHEST_FENCE = 1L << 47;

  private Rollback() {}

  /**
   * Which of a source's changes a store and the ledger can differ on.
   *
   * @param sent a higher fence in the store is from the time that was lost
   * @param recovered a record that changed after this number is newer than that time
   */
  public record Gap(long sent, long recovered) {}

  /** Lets deletions pass the store's fences. Nothing else goes to it until {@link #end}. */
  public static void begin(Ledger ledger, int sink, long batch, long highestFence) {
    if (!isExpected(ledger, sink)) {
      ledger.sources().forEach(source -> source.update(Rollback::pause));
    }
    for (SourceLedger source : ledger.sources()) {
      source.update(
          tx -> {
            tx.state().counter = Math.max(tx.state().counter, highestFence);
            noteRecovery(tx);
            tx.outbox().renumber(tx, sink);
            tx.audits().demand(tx, sink);
            if (tx.isPulled()) {
              tx.state().latestPass = tx.draw();
              tx.feed().endTrust(tx);
              tx.buckets().demandPass(tx);
            }
          });
    }
    ledger.write(
        shared ->
            shared.sql.update(
                "update staygone_sink set ahead = 1, sent = ? where id = ?", batch, sink));
  }

  /** Whether the journal, or another store, has already shown the loss. */
  public static boolean isExpected(Ledger ledger, int sink) {
    return ledger.read(
        shared ->
            shared.sql.exists("staygone_sent where sink = ? and recovered is not null", sink));
  }

  static void noteRecovery(Transaction tx) {
    tx.sql.update(
        """
        insert into staygone_sent as s (sink, source, counter, recovered)
        select id, ?, 0, ? from staygone_sink where true
        on conflict (sink, source) do update set recovered = coalesce(s.recovered, excluded.recovered)""",
        tx.source.id(),
        tx.draw());
  }

  public static Gap gap(Tables tables, int sink) {
    return tables
        .sql
        .first(
            "select counter, coalesce(recovered, 0) from staygone_sent where sink = ? and source = ?",
            row -> new Gap(row.number(), row.number()),
            sink,
            tables.source.id())
        .orElse(new Gap(0, 0));
  }

  /**
   * Empties records that may have been deleted or redacted, until each is fetched or sent again.
   */
  public static void withdraw(Transaction tx, Collection<Hash> keys, Gap gap) {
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

  /** The source would give back what a person had deleted or erased in the lost time. */
  public static void pause(Transaction tx) {
    boolean departed = tx.windows().leftAt().isPresent() || tx.windows().has(null, false);
    if (tx.source.wasConfigured() && !departed) {
      tx.stopConditions().noteLostHistory();
    }
  }

  /** The store and the ledger agree again on what has happened. */
  public static void end(Ledger ledger, int sink) {
    ledger.write(
        shared ->
            shared.sql.update("update staygone_sent set recovered = null where sink = ?", sink)
                + shared.sql.update("update staygone_sink set ahead = 0 where id = ?", sink));
  }
}
