package dev.staygone.ledger;

import dev.staygone.spi.Hash;
import dev.staygone.storage.sql.ResultRow;
import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Records that must be fetched again. An entry is removed when the result of a later fetch is
 * accepted.
 */
public sealed class PendingFetches {
  static final String UNFETCHABLE = "it is listed, and its fetch does not find it";
  private static final String SELECT =
      "select key, id, bucket, number, why, detail, attempts, since, skipped from staygone_question q where source = ? and ";

  private final SqlReader sql;
  final SourceLedger source;

  PendingFetches(ReadTransaction tx) {
    this.sql = tx.sql();
    this.source = tx.source();
  }

  /** Why a record must be fetched again. */
  public enum Cause {
    /** The source gave no usable answer. */
    UNKNOWN,
    /** The source said that a live record is gone, and canaries have not confirmed that yet. */
    SUSPECT,
    /** An unconfirmed deletion whose halt was dismissed. The next pass probes it. */
    POSTPONED,
    /** Its write was skipped because the source is paused. */
    PAUSED
  }

  /**
   * One pending fetch.
   *
   * @param sequence the sequence number at which it was last queued
   * @param attempts how often in a row it was queued for the same cause
   * @param skipped whether its write was skipped during a pause
   */
  public record Entry(
      FetchRequest request,
      long sequence,
      Cause why,
      String detail,
      int attempts,
      Instant since,
      boolean skipped) {}

  public List<Entry> page(Cause cause, Hash after, int limit) {
    return sql.list(
        SELECT + "why = ? and key > ? order by key limit ?",
        PendingFetches::read,
        source.id(),
        cause,
        after,
        limit);
  }

  public Map<Hash, Entry> find(Collection<Hash> keys) {
    if (!sql.exists("staygone_question where source = ?", source.id())) {
      return Map.of();
    }
    return sql
        .listIn(SELECT + "key" + SqlReader.IN_LIST, PendingFetches::read, keys, source.id())
        .stream()
        .collect(
            Collectors.toMap(entry -> entry.request().key(), entry -> entry, (one, same) -> one));
  }

  public long count(Cause cause) {
    return sql.number(
        "select count(*) from staygone_question where source = ? and why = ?", source.id(), cause);
  }

  /** The buckets with a pending fetch. A record in them may be gone or changed. */
  public Set<Integer> bucketsInDoubt() {
    return Set.copyOf(
        sql.list(
            "select distinct bucket from staygone_question where source = ?",
            ResultRow::integer,
            source.id()));
  }

  /** The unconfirmed deletions that are not part of a pass's halt. */
  public List<FetchRequest> freeSuspects(Hash after, int limit) {
    return sql.list(
        SELECT
            + """
      why = ? and key > ? and not exists (select 1 from staygone_candidate c where c.key = q.key and c.halt in
        (select ? + number from staygone_halt h where h.source = q.source and pass_number is not null))
      order by key limit ?""",
        row -> read(row).request(),
        source.id(),
        Cause.SUSPECT,
        after,
        source.slot(0),
        limit);
  }

  private static Entry read(ResultRow row) throws SQLException {
    return new Entry(
        new FetchRequest(row.hash(), row.text(), SourceVersion.NONE, row.integer()),
        row.number(),
        row.constant(Cause.class),
        row.text(),
        row.integer(),
        row.time(),
        row.flag());
  }

  public static final class Writer extends PendingFetches {
    private final WriteTransaction tx;
    private final SqlWriter sql;

    Writer(WriteTransaction tx) {
      super(tx);
      this.tx = tx;
      this.sql = tx.sql();
    }

    /**
     * Drops the entries of records that could not be fetched, and that this pass no longer found in
     * these buckets.
     */
    public void dropUnlisted(long pass, Collection<Integer> buckets) {
      sql.updateEach(
          "delete from staygone_question where source = ? and detail = ? and number < ? and bucket in (?, 0)",
          buckets,
          bucket -> SqlReader.values(source.id(), UNFETCHABLE, pass, bucket));
    }

    public void postponeSuspects() {
      sql.update(
          "update staygone_question set why = ? where source = ? and why = ?",
          Cause.POSTPONED,
          source.id(),
          Cause.SUSPECT);
    }

    void queue(FetchRequest request, int bucket, Cause cause, String detail) {
      sql.update(
          """
          insert into staygone_question as q (source, key, id, bucket, number, why, detail, attempts, since, skipped)
          values (?, ?, ?, ?, ?, ?, ?, 1, ?, ?)
          on conflict (source, key) do update set
            bucket = excluded.bucket, number = excluded.number, why = excluded.why, detail = excluded.detail,
            attempts = case when q.why = excluded.why then q.attempts + 1 else 1 end,
            skipped = q.skipped | excluded.skipped""",
          source.id(),
          request.key(),
          request.id(),
          bucket,
          tx.nextSequence(),
          cause,
          detail,
          tx.now(),
          cause == Cause.PAUSED);
    }

    public void remove(Hash key) {
      sql.update("delete from staygone_question where source = ? and key = ?", source.id(), key);
    }
  }
}
