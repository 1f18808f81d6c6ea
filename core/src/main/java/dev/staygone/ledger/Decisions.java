package dev.staygone.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.staygone.gate.State;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Names;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who decided what, when and why. It names records by key, since it outlives their erasure. Each
 * entry's link is a keyed hash of it and of the link before, so none can change or go unnoticed.
 */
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
    DROP_FEED,
    REMOVE_GHOST,
    ERASE,
    RETIRE,
    REPLAY
  }

  /** One entry. The subject is what was decided on, such as a review item's key. */
  public record Decision(
      long number,
      Instant at,
      String by,
      Action action,
      String subject,
      @Nullable Hash recordKey,
      @Nullable String reason,
      Hash link) {}

  /**
   * Whether the log is as it was written.
   *
   * @param head the last link, which an outside record can pin
   * @param fault the first that was found
   */
  public record Check(long entries, Hash head, @Nullable String fault) {}

  private record Stored(Decision decision, Hash reasonDigest) {}

  public void add(
      Transaction tx, Operator operator, Action action, String subject, @Nullable Hash key) {
    append(tx, operator, action, subject, key);
  }

  Hash append(
      Transaction tx, Operator operator, Action action, String subject, @Nullable Hash key) {
    var entry =
        new Stored(
            new Decision(
                tx.draw(),
                tx.now(),
                operator.name(),
                action,
                subject,
                key,
                operator.reason(),
                Hash.ZERO),
            digest(operator.reason()));
    Hash link = link(head(), entry);
    sql.update(
        """
        insert into staygone_decision (slot, at, operator, action, subject, key, reason, reason_digest, link)
        values (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        source.slot(entry.decision().number()),
        tx.now(),
        operator.name(),
        action,
        subject,
        key,
        // An erasure has cleared that record's reasons, and would never find the ledger clean with
        // a new one.
        key != null && isErased(tx, key) ? null : operator.reason(),
        entry.reasonDigest(),
        link);
    sql.update(
        "update staygone_source set last_decision = ? where id = ?", seal(link), source.id());
    return link;
  }

  private static boolean isErased(Tables tables, Hash key) {
    return tables.records().find(key).filter(record -> record.state() == State.ERASED).isPresent();
  }

  /** Oldest first. */
  public List<Decision> page(long afterNumber, int limit) {
    return stored(afterNumber, limit).stream().map(Stored::decision).toList();
  }

  /** Walks the whole log. */
  public Check check() {
    Hash previous = Hash.ZERO;
    long entries = 0;
    Set<Hash> erasures = new HashSet<>(new ErasureLog(sql).linksOf(source.id()));
    for (List<Stored> page :
        Paged.<Stored, Long>pages(
            0L, after -> stored(after, Paged.SIZE), one -> one.decision().number())) {
      for (Stored entry : page) {
        Decision decision = entry.decision();
        if (!link(previous, entry).equals(decision.link()) || !hasItsReason(entry)) {
          return new Check(
              entries,
              previous,
              "Entry " + decision.number() + " was changed, or the one before it was removed.");
        }
        erasures.remove(decision.link());
        previous = decision.link();
        entries++;
      }
    }
    Hash sealed =
        sql.first(
                "select last_decision from staygone_source where id = ? and last_decision is not null",
                Row::hash,
                source.id())
            .orElse(seal(Hash.ZERO));
    return new Check(
        entries,
        previous,
        sealed.equals(seal(previous)) && erasures.isEmpty()
            ? null
            : "Entries were removed from the end.");
  }

  /** Only an erasure of its record may take a reason away. */
  private boolean hasItsReason(Stored entry) {
    Decision decision = entry.decision();
    Hash key = decision.recordKey();
    return digest(decision.reason()).equals(entry.reasonDigest())
        || (decision.reason() == null
            && key != null
            && !new ErasureLog(sql).naming(source.id(), key).isEmpty());
  }

  private Hash head() {
    return sql.first(
            "select link from staygone_decision where slot between ? and ? order by slot desc limit 1",
            Row::hash,
            source.slot(0),
            source.lastSlot())
        .orElse(Hash.ZERO);
  }

  private Hash link(Hash previous, Stored entry) {
    Decision one = entry.decision();
    return hash(
        Stream.of(
                previous,
                one.number(),
                one.at().toEpochMilli(),
                one.by(),
                Names.of(one.action()),
                one.subject(),
                one.recordKey(),
                entry.reasonDigest())
            .map(String::valueOf)
            .map(part -> part.length() + ":" + part)
            .collect(joining()));
  }

  /** Unlike a link, it cannot be copied from an earlier entry. */
  private Hash seal(Hash link) {
    return hash("head " + link);
  }

  private Hash digest(@Nullable String reason) {
    return reason == null ? Hash.ZERO : hash("reason " + reason);
  }

  private Hash hash(String text) {
    return source.decisionHasher().hash(text.getBytes(UTF_8));
  }

  private List<Stored> stored(long afterNumber, int limit) {
    return sql.list(
        """
        select slot, at, operator, action, subject, key, reason, link, reason_digest from staygone_decision
        where slot > ? and slot <= ? order by slot limit ?""",
        row ->
            new Stored(
                new Decision(
                    source.numberIn(row.number()),
                    row.time(),
                    row.text(),
                    row.constant(Action.class),
                    row.text(),
                    row.hashOrNull(),
                    row.textOrNull(),
                    row.hash()),
                row.hash()),
        source.slot(afterNumber),
        source.lastSlot(),
        limit);
  }
}
