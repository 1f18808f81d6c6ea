package dev.staygone.feed.tables;

import dev.staygone.ledger.FetchResult;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.reconcile.tables.Buckets;
import dev.staygone.reconcile.tables.PassLog;
import dev.staygone.spi.Hash;
import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Deletions that were found some other way before the feed reported them. The feed may only be
 * lagging, so one counts as missed only after a later read has reached the feed's end without it.
 */
public sealed class UnreportedDeletions {
  private static final String MINE = "staygone_unreported where source = ?";

  private final SqlReader sql;
  final SourceLedger source;

  private UnreportedDeletions(ReadTransaction tx) {
    this.sql = tx.sql();
    this.source = tx.source();
  }

  public static UnreportedDeletions in(ReadTransaction tx) {
    return new UnreportedDeletions(tx);
  }

  public static Writer in(WriteTransaction tx) {
    return new Writer(tx);
  }

  public boolean any() {
    return sql.exists(MINE, source.id());
  }

  /** Leaves out records with a pending fetch: the feed named those, or they were noted earlier. */
  private static List<LedgerRecord> unknownToFeed(WriteTransaction tx, List<Hash> absent) {
    Set<Hash> known = tx.pendingFetches().find(absent).keySet();
    return tx.records().find(absent).values().stream()
        .filter(row -> row.isLive() && !known.contains(row.key()))
        .toList();
  }

  /**
   * The deletions that a feed turned out to have missed.
   *
   * @param firstFound the sequence number at which the earliest was found
   */
  public record Missed(long deletions, long firstFound) {}

  private static List<Hash> absent(List<FetchResult> results) {
    return results.stream()
        .filter(result -> result instanceof FetchResult.Absent)
        .map(result -> result.request().key())
        .toList();
  }

  public static final class Writer extends UnreportedDeletions {
    private final WriteTransaction tx;
    private final SqlWriter sql;

    private Writer(WriteTransaction tx) {
      super(tx);
      this.tx = tx;
      this.sql = tx.sql();
    }

    /**
     * Notes the deletions among results that the feed did not ask for. Call it before the gate
     * runs.
     */
    public void note(List<FetchResult> results) {
      List<Hash> absent = absent(results);
      if (absent.isEmpty()) {
        return;
      }
      FeedLog.Entry feed = FeedLog.in(tx).read();
      if (feed.position() == null || !Buckets.in(tx).allPassedSince(feed.gap())) {
        // The deletion may be older than the expiry, in which case the feed missed it.
        FeedLog.in(tx)
            .openExpiry()
            .filter(expiry -> !unknownToFeed(tx, absent).isEmpty())
            .ifPresent(PassLog.in(tx)::withdrawFeedProofs);
        return;
      }
      long number = tx.nextSequence();
      sql.updateEach(
          "insert into staygone_unreported (source, key, number) values (?, ?, ?) on conflict do nothing",
          unknownToFeed(tx, absent),
          row -> SqlReader.values(source.id(), row.key(), number));
    }

    /** Forgets the records that the feed has now named. */
    public void report(List<FetchResult> results) {
      if (any()) {
        sql.updateEach(
            "delete from " + MINE + " and key = ?",
            results,
            result -> SqlReader.values(source.id(), result.request().key()));
      }
    }

    /** Removes the entries up to this sequence number, and returns those that count as missed. */
    public Optional<Missed> settle(long upTo) {
      String settled =
          """
          from staygone_unreported as u where source = ? and number <= ?
            and not exists (select 1 from staygone_question q where q.source = u.source and q.key = u.key)""";
      Optional<Missed> missed =
          sql.first(
              "select count(*), coalesce(min(number), 0) "
                  + settled
                  + " and exists (select 1 from staygone_record r where r.source = u.source and r.key = u.key and r.state <> 'live')",
              row -> new Missed(row.number(), row.number()),
              source.id(),
              upTo);
      sql.update("delete " + settled, source.id(), upTo);
      return missed.filter(found -> found.deletions() > 0);
    }

    void clear() {
      sql.update("delete from " + MINE, source.id());
    }
  }
}
