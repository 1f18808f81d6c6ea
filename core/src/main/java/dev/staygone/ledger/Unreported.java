package dev.staygone.ledger;

import dev.staygone.spi.Hash;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Deletions that were found some other way before the feed named them. The feed may only be behind,
 * so one counts as missed once a later read has drained the feed without it.
 */
public final class Unreported {
  private static final String MINE = "staygone_unreported where source = ?";

  private final Sql sql;
  private final SourceLedger source;

  Unreported(Sql sql, SourceLedger source) {
    this.sql = sql;
    this.source = source;
  }

  public boolean any() {
    return sql.exists(MINE, source.id());
  }

  /** Takes answers to questions that the feed did not raise, before the gate does. */
  public void note(Transaction tx, List<Reply> replies) {
    List<Hash> absent = absent(replies);
    if (absent.isEmpty()) {
      return;
    }
    FeedLog.Entry feed = tx.feed().read();
    if (feed.position() == null || !tx.buckets().allPassedSince(feed.gap())) {
      // It may date from before the feed lost its position, and then the feed missed it.
      tx.feed()
          .openExpiry()
          .filter(expiry -> !news(tx, absent).isEmpty())
          .ifPresent(tx.passLog()::withdrawFeedProofs);
      return;
    }
    long number = tx.draw();
    sql.updateEach(
        "insert into staygone_unreported (source, key, number) values (?, ?, ?) on conflict do nothing",
        news(tx, absent),
        row -> Sql.values(source.id(), row.key, number));
  }

  /** One with an open question is no news: the feed raised it, or it was noted then. */
  private static List<LedgerRecord> news(Transaction tx, List<Hash> absent) {
    Set<Hash> known = tx.questions().find(absent).keySet();
    return tx.records().find(absent).values().stream()
        .filter(row -> row.isLive() && !known.contains(row.key))
        .toList();
  }

  /** Takes answers about records that the feed has named. */
  public void report(List<Reply> replies) {
    if (any()) {
      sql.updateEach(
          "delete from " + MINE + " and key = ?",
          replies,
          reply -> Sql.values(source.id(), reply.question().key()));
    }
  }

  /**
   * The deletions that a feed turned out to have missed.
   *
   * @param firstFound the number at which the earliest was found
   */
  public record Missed(long deletions, long firstFound) {}

  /** Closes the cases that were noted up to this number. */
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

  private static List<Hash> absent(List<Reply> replies) {
    return replies.stream()
        .filter(reply -> reply.said() instanceof Reply.Absent)
        .map(reply -> reply.question().key())
        .toList();
  }
}
