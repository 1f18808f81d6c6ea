package dev.staygone.ledger;

import dev.staygone.spi.Hash;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Who decided what, when and why. It names records by key, since it outlives their erasure. */
public final class Decisions {
  private final Sql sql;
  private final SourceLedger source;

  Decisions(Sql sql, SourceLedger source) {
    this.sql = sql;
    this.source = source;
  }

  /** What a person can do. */
  public enum Action {
    APPROVE,
    DISMISS,
    DELETE,
    RESTORE,
    RESUME,
    REMOVE_WITNESSES,
    REMOVE_GHOST
  }

  /** One entry. The subject is what was decided on, such as a review item's key. */
  public record Decision(
      long number,
      Instant at,
      String by,
      Action action,
      String subject,
      @Nullable Hash recordKey,
      @Nullable String reason) {}

  public void add(
      Transaction tx, Operator operator, Action action, String subject, @Nullable Hash key) {
    sql.update(
        """
        insert into staygone_decision (slot, at, operator, action, subject, key, reason)
        values (?, ?, ?, ?, ?, ?, ?)""",
        source.slot(tx.draw()),
        tx.now(),
        operator.name(),
        action,
        subject,
        key,
        operator.reason());
  }

  /** Oldest first. */
  public List<Decision> page(long afterNumber, int limit) {
    return sql.list(
        """
        select slot, at, operator, action, subject, key, reason from staygone_decision
        where slot > ? and slot <= ? order by slot limit ?""",
        row ->
            new Decision(
                source.numberIn(row.number()),
                row.time(),
                row.text(),
                row.constant(Action.class),
                row.text(),
                row.hashOrNull(),
                row.textOrNull()),
        source.slot(afterNumber),
        source.lastSlot(),
        limit);
  }
}
