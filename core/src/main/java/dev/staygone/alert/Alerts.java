package dev.staygone.alert;

import dev.staygone.ledger.SharedRead;
import dev.staygone.ledger.SharedWrite;
import dev.staygone.ledger.SourceCatalog;
import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The outbox of alerts. An alert commits with the event that raises it, so no crash loses one. */
public sealed class Alerts {
  private static final String OPEN =
      "closed = 0 and resolved_at is null and kind = ? and subject = ? and scope = ?";

  private final SqlReader sql;

  private Alerts(SqlReader sql) {
    this.sql = sql;
  }

  public static Alerts in(SharedRead tx) {
    return new Alerts(tx.sql());
  }

  public static Writer in(SharedWrite tx) {
    return new Writer(tx.sql());
  }

  /** The reasons for an alert. */
  public enum Kind {
    HALT,
    PAUSE,
    AT_RISK,
    BREACH,
    OVERRUN,
    /** Records that a pulled source had removed are back, and are held. */
    RETURNED,
    ERASURE_AT_RISK,
    ERASURE_BREACH,
    /** A guard was dropped, disabled or changed. */
    GUARD
  }

  /**
   * At most one alert on a topic is unresolved.
   *
   * @param subject a source or a sink
   * @param scope a part of it, such as a bucket
   */
  public record Topic(Kind kind, String subject, String scope) {}

  /** One incident, from when it is raised until it is resolved. */
  public record Alert(
      long number,
      Topic topic,
      String summary,
      String nextStep,
      Instant raisedAt,
      @Nullable Instant resolvedAt) {}

  /** What one pager has accepted about one alert. */
  public record Sent(int count, Instant at, boolean resolved) {}

  /** Alerts about one subject that were open at or after this time, oldest first. */
  public List<Alert> about(String subject, Instant since) {
    return select("subject = ? and (resolved_at is null or resolved_at >= ?)", subject, since);
  }

  /** Alerts that are unresolved, or whose resolution some pager has yet to accept. */
  public List<Alert> unclosed() {
    return select("closed = 0");
  }

  private List<Alert> select(String condition, Object... values) {
    return sql.list(
        "select number, kind, subject, scope, summary, next_step, raised_at, resolved_at from staygone_alert where "
            + condition
            + " order by number",
        row ->
            new Alert(
                row.number(),
                new Topic(row.constant(Kind.class), row.text(), row.text()),
                row.text(),
                row.text(),
                row.time(),
                row.timeOrNull()),
        values);
  }

  public Optional<Sent> sent(Alert alert, String pager) {
    return sql.first(
        "select sent, sent_at, resolved from staygone_page where alert = ? and pager = ?",
        row -> new Sent(row.integer(), row.time(), row.flag()),
        alert.number(),
        pager);
  }

  public static final class Writer extends Alerts {
    private final SqlWriter sql;

    private Writer(SqlWriter sql) {
      super(sql);
      this.sql = sql;
    }

    /** Raises an alert, or updates the text of the one that is open on this topic. */
    public void raise(Topic topic, String summary, String nextStep, Instant now) {
      // Take the sequence number first: its lock keeps two processes from both inserting an alert.
      long number = new SourceCatalog.Writer(sql).nextSequence();
      int reworded =
          sql.update(
              "update staygone_alert set summary = ?, next_step = ? where " + OPEN,
              summary,
              nextStep,
              topic.kind(),
              topic.subject(),
              topic.scope());
      if (reworded == 0) {
        sql.update(
            """
            insert into staygone_alert (number, kind, subject, scope, summary, next_step, raised_at)
            values (?, ?, ?, ?, ?, ?, ?)""",
            number,
            topic.kind(),
            topic.subject(),
            topic.scope(),
            summary,
            nextStep,
            now);
      }
    }

    public void resolve(Topic topic, Instant now) {
      sql.update(
          "update staygone_alert set resolved_at = ? where " + OPEN,
          now,
          topic.kind(),
          topic.subject(),
          topic.scope());
    }

    void rename(String subject, String newSubject) {
      sql.update("update staygone_alert set subject = ? where subject = ?", newSubject, subject);
    }

    public int close(Alert alert) {
      return sql.update("update staygone_alert set closed = 1 where number = ?", alert.number());
    }

    public int markSent(Alert alert, String pager, Sent sent) {
      return sql.update(
          """
          insert into staygone_page (alert, pager, sent, sent_at, resolved) values (?, ?, ?, ?, ?)
          on conflict (alert, pager) do update set
            sent = excluded.sent, sent_at = excluded.sent_at, resolved = excluded.resolved""",
          alert.number(),
          pager,
          sent.count(),
          sent.at(),
          sent.resolved());
    }
  }
}
