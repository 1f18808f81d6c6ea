package dev.staygone.feed.tables;

import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.reconcile.tables.Buckets;
import dev.staygone.reconcile.tables.PassLog;
import dev.staygone.reconcile.tables.RotationSlices;
import dev.staygone.storage.sql.ResultRow;
import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The position of a source's feed, and whether the feed is trusted. */
public sealed class FeedLog {
  private final SqlReader sql;
  final SourceLedger source;

  private FeedLog(ReadTransaction tx) {
    this.sql = tx.sql();
    this.source = tx.source();
  }

  public static FeedLog in(ReadTransaction tx) {
    return new FeedLog(tx);
  }

  public static Writer in(WriteTransaction tx) {
    return new Writer(tx);
  }

  /**
   * A feed's state.
   *
   * @param position null before its start, and between an expiry and the next start
   * @param refused whether the source last refused this account a feed
   * @param gap the sequence number at which the feed last had a gap that needs a pass
   * @param trusted whether it has earned trust, and not lost it since
   * @param distrusted the sequence number at which it last lost trust
   * @param drainedAt the start of the last recorded read that reached its end
   * @param missed deletions that were found some other way, and that it never reported
   */
  public record Entry(
      @Nullable String position,
      boolean refused,
      long gap,
      boolean trusted,
      long distrusted,
      @Nullable Instant drainedAt,
      long expiries,
      long missed,
      @Nullable Instant missedAt) {
    private static final Entry NEW = new Entry(null, false, 0, false, 0, null, 0, 0, null);
  }

  public Entry read() {
    return sql.first(
            """
        select feed_position, refused, gap, trusted, distrusted, drained_at, expiries, missed, missed_at
        from staygone_feed where source = ?""",
            row ->
                new Entry(
                    row.textOrNull(),
                    row.flag(),
                    row.number(),
                    row.flag(),
                    row.number(),
                    row.timeOrNull(),
                    row.number(),
                    row.number(),
                    row.timeOrNull()),
            source.id())
        .orElse(Entry.NEW);
  }

  /** The sequence number at which its position expired, if some bucket has had no pass since. */
  Optional<Long> openExpiry() {
    return sql.first(
        "select expired from staygone_feed f join staygone_bucket b on b.source = f.source where f.source = ? and coalesce(b.pass_number, 0) < f.expired limit 1",
        ResultRow::number,
        source.id());
  }

  /**
   * Whether deletions need approval, because the source said that it may have lost records and some
   * bucket has had no pass since.
   */
  public boolean holdsDeletions() {
    return sql.exists(
        "staygone_feed f join staygone_bucket b on b.source = f.source where f.source = ? and coalesce(b.pass_number, 0) < f.rolled_back",
        source.id());
  }

  public static final class Writer extends FeedLog {
    private final WriteTransaction tx;
    private final SqlWriter sql;

    private Writer(WriteTransaction tx) {
      super(tx);
      this.tx = tx;
      this.sql = tx.sql();
    }

    /** Saves a first position and demands a pass, since the feed cannot report what came before. */
    public void start(String position) {
      tx.requireCurrentSettings();
      set("feed_position = ?, refused = 0", position);
      leaveToPass();
    }

    public void refuse() {
      set("refused = 1");
    }

    public void move(String position) {
      set("feed_position = ?", position);
    }

    public void expire(boolean rolledBack) {
      // The feed can no longer report the deletions that were found without it, so they count as
      // missed.
      UnreportedDeletions.in(tx).settle(Long.MAX_VALUE).ifPresent(missed -> miss(missed));
      set("feed_position = null, expiries = expiries + 1, expired = ?", tx.nextSequence());
      if (rolledBack) {
        set("rolled_back = ?", tx.nextSequence());
      }
      leaveToPass();
    }

    /** Forgets the position, as for a feed that never started. */
    public void forget() {
      set("feed_position = null, refused = 0");
      endTrust();
    }

    /**
     * Records a gap in the feed. A full pass is due, and what it finds does not count as missed.
     */
    public void leaveToPass() {
      if (read().trusted()) {
        RotationSlices.in(tx).forget();
      }
      set("gap = ?, trusted = 0", tx.nextSequence());
      UnreportedDeletions.in(tx).clear();
      Buckets.in(tx).demandPass();
    }

    public void drained(Instant began, boolean trusted) {
      set("drained_at = ?, trusted = ?", began, trusted);
    }

    public void miss(UnreportedDeletions.Missed missed) {
      set("missed = missed + ?, missed_at = ?", missed.deletions(), tx.now());
      PassLog.in(tx).withdrawFeedProofs(missed.firstFound());
      endTrust();
    }

    /** Ends the trust in the feed, if it had any, and makes a full pass and a full rotation due. */
    public void endTrust() {
      if (read().trusted()) {
        set("trusted = 0, distrusted = ?", tx.nextSequence());
        RotationSlices.in(tx).forget();
        Buckets.in(tx).demandPass();
      }
    }

    private void set(String assignments, Object... values) {
      sql.update(
          "insert into staygone_feed (source) values (?) on conflict do nothing", source.id());
      sql.set("staygone_feed", Map.of("source", source.id()), assignments, values);
    }
  }
}
