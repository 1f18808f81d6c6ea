package dev.staygone.ledger;

import dev.staygone.spi.Hash;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What happened to each record. It holds no content and no ID. */
public final class History {
  private final Sql sql;
  private final SourceLedger source;

  History(Sql sql, SourceLedger source) {
    this.sql = sql;
    this.source = source;
  }

  /** What can happen to a record. */
  public enum Kind {
    CREATED,
    UPDATED,
    NARROWED,
    WITHDRAWN,
    ORPHANED,
    HELD,
    DELETED,
    PURGED,
    RECREATED,
    RESTORED,
    ERASED
  }

  /**
   * One step in a record's life.
   *
   * @param reason a deletion's cause, or why a change was held
   * @param digest of what a writer sent, by which its replay is recognised
   */
  public record Event(
      Kind kind,
      Instant at,
      @Nullable Long generation,
      String actor,
      @Nullable String reason,
      @Nullable Hash digest) {}

  record Link(long number, long previous, Event event) {}

  /** The record's latest events, oldest first. */
  public List<Event> latest(LedgerRecord record, int limit) {
    Deque<Event> events = new ArrayDeque<>();
    for (long number = record.lastEvent; number != 0 && events.size() < limit; ) {
      Link link = link(number);
      events.addFirst(link.event());
      number = link.previous();
    }
    return List.copyOf(events);
  }

  void remove(Collection<LedgerRecord> records) {
    List<Long> slots = records.stream().map(record -> source.slot(record.lastEvent)).toList();
    while (!slots.isEmpty()) {
      List<Long> earlier =
          sql.listIn(
              "select previous from staygone_event where previous <> 0 and slot" + Sql.IN_LIST,
              row -> source.slot(row.number()),
              slots);
      sql.deleteSlots("staygone_event", slots);
      slots = earlier;
    }
  }

  Link link(long number) {
    return sql.first(
            "select previous, kind, at, generation, actor, reason, digest from staygone_event where slot = ?",
            row ->
                new Link(
                    number,
                    row.number(),
                    new Event(
                        row.constant(Kind.class),
                        row.time(),
                        row.numberOrNull(),
                        row.text(),
                        row.textOrNull(),
                        row.hashOrNull())),
            source.slot(number))
        .orElseThrow();
  }

  void add(List<Link> links) {
    BulkInsert.run(
        sql,
        "staygone_event (slot, previous, kind, at, generation, actor, reason, digest)",
        "",
        links,
        link ->
            Sql.values(
                source.slot(link.number()),
                link.previous(),
                link.event().kind(),
                link.event().at(),
                link.event().generation(),
                link.event().actor(),
                link.event().reason(),
                link.event().digest()));
  }
}
