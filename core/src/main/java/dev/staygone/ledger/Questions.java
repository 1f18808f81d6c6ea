package dev.staygone.ledger;

import dev.staygone.spi.Hash;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** IDs that must be asked about again. An accepted answer to a later question removes one. */
public final class Questions {
  static final String UNFETCHABLE = "it is listed, and its fetch does not find it";

  private static final String SELECT =
      "select key, id, bucket, number, why, detail, attempts, since, skipped from staygone_question q where source = ? and ";

  private final Sql sql;
  private final SourceLedger source;

  Questions(Sql sql, SourceLedger source) {
    this.sql = sql;
    this.source = source;
  }

  /** Why a question is still open. */
  public enum Why {
    /** The source gave no usable answer. */
    UNKNOWN,
    /** The source said that a live record is gone, and no canary has backed that up yet. */
    SUSPECT,
    /** A suspect whose halt was dismissed. The next pass asks about it. */
    POSTPONED,
    /** Its write was skipped because the source is paused. */
    PAUSED
  }

  /**
   * An open question.
   *
   * @param number drawn when it was last queued
   * @param attempts how often in a row it was queued for this same reason
   * @param skipped whether a pause has kept its write out
   */
  public record Open(
      Question question,
      long number,
      Why why,
      String detail,
      int attempts,
      Instant since,
      boolean skipped) {}

  public List<Open> page(Why why, Hash after, int limit) {
    return sql.list(
        SELECT + "why = ? and key > ? order by key limit ?",
        Questions::read,
        source.id(),
        why,
        after,
        limit);
  }

  public Map<Hash, Open> find(Collection<Hash> keys) {
    if (!sql.exists("staygone_question where source = ?", source.id())) {
      return Map.of();
    }
    return sql.listIn(SELECT + "key" + Sql.IN_LIST, Questions::read, keys, source.id()).stream()
        .collect(Collectors.toMap(open -> open.question().key(), open -> open, (one, same) -> one));
  }

  public long count(Why why) {
    return sql.number(
        "select count(*) from staygone_question where source = ? and why = ?", source.id(), why);
  }

  /** The buckets that hold a record which may be gone or changed, for all that we know. */
  public Set<Integer> bucketsInDoubt() {
    return Set.copyOf(
        sql.list(
            "select distinct bucket from staygone_question where source = ?",
            Row::integer,
            source.id()));
  }

  /**
   * Drops the questions about unfetchable records that this pass over these buckets no longer
   * listed.
   */
  public void dropUnlisted(Pass pass, Collection<Integer> buckets) {
    sql.updateEach(
        "delete from staygone_question where source = ? and detail = ? and number < ? and bucket in (?, 0)",
        buckets,
        bucket -> Sql.values(source.id(), UNFETCHABLE, pass.number(), bucket));
  }

  /** Suspects that no pass's halt is holding back. */
  public List<Question> freeSuspects(Hash after, int limit) {
    return sql.list(
        SELECT
            + """
      why = ? and key > ? and not exists (select 1 from staygone_candidate c where c.key = q.key and c.halt in
        (select ? + number from staygone_halt h where h.source = q.source and pass_number is not null))
      order by key limit ?""",
        row -> read(row).question(),
        source.id(),
        Why.SUSPECT,
        after,
        source.slot(0),
        limit);
  }

  public void postponeSuspects() {
    sql.update(
        "update staygone_question set why = ? where source = ? and why = ?",
        Why.POSTPONED,
        source.id(),
        Why.SUSPECT);
  }

  void queue(Transaction tx, Question question, int bucket, Why why, String detail) {
    sql.update(
        """
        insert into staygone_question as q (source, key, id, bucket, number, why, detail, attempts, since, skipped)
        values (?, ?, ?, ?, ?, ?, ?, 1, ?, ?)
        on conflict (source, key) do update set
          bucket = excluded.bucket, number = excluded.number, why = excluded.why, detail = excluded.detail,
          attempts = case when q.why = excluded.why then q.attempts + 1 else 1 end,
          skipped = q.skipped | excluded.skipped""",
        source.id(),
        question.key(),
        question.id(),
        bucket,
        tx.draw(),
        why,
        detail,
        tx.now(),
        why == Why.PAUSED);
  }

  public void remove(Hash key) {
    sql.update("delete from staygone_question where source = ? and key = ?", source.id(), key);
  }

  private static Open read(Row row) throws SQLException {
    return new Open(
        new Question(row.hash(), row.text(), Version.NONE, row.integer()),
        row.number(),
        row.constant(Why.class),
        row.text(),
        row.integer(),
        row.time(),
        row.flag());
  }
}
