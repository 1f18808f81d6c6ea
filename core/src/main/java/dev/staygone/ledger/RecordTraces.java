package dev.staygone.ledger;

import dev.staygone.gate.State;
import dev.staygone.spi.Hash;
import dev.staygone.spi.postgres.ErasedTable;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Every table in which a record's ID or content can be. A test fails for a table that is in neither
 * list here.
 */
public final class RecordTraces {
  /** The tables that an erasure clears. */
  public static final Set<String> ERASED =
      Set.of(
          "staygone_record",
          "staygone_picture",
          "staygone_event",
          "staygone_hold",
          "staygone_dismissed",
          "staygone_rejection",
          "staygone_question",
          "staygone_request",
          "staygone_cache",
          "staygone_cache_use",
          "staygone_decision",
          "staygone_bucket",
          "staygone_listed",
          "staygone_narrowing",
          "staygone_outbox");

  /** The tables that hold only keys, counts, times, and names from the config. */
  public static final Set<String> CONTENT_FREE =
      Set.of(
          "staygone_schema",
          "staygone_ledger",
          "staygone_source",
          "staygone_source_name",
          "staygone_source_location",
          "staygone_sent",
          "staygone_window",
          "staygone_rotation",
          "staygone_sink",
          "staygone_foreign",
          "staygone_pass",
          "staygone_listing",
          "staygone_pace",
          "staygone_slice",
          "staygone_feed",
          "staygone_unreported",
          "staygone_member",
          "staygone_container",
          "staygone_wait",
          "staygone_spending",
          "staygone_halt",
          "staygone_candidate",
          "staygone_audit",
          "staygone_alert",
          "staygone_page",
          "staygone_journal",
          "staygone_backup",
          "staygone_erasure",
          "staygone_erasure_source",
          "staygone_erased",
          "staygone_subject",
          "staygone_erased_subject",
          "staygone_unsearched",
          "staygone_read_back");

  private final Tables tables;
  private final Sql sql;
  private final int source;

  public RecordTraces(Tables tables) {
    this.tables = tables;
    this.sql = tables.sql;
    this.source = tables.source.id();
  }

  static List<ErasedTable> erasedTables() {
    List<String> harmless =
        List.of(
            "source",
            "key",
            "slot",
            "state",
            "bucket",
            "parent",
            "witness_at",
            "at",
            "kind",
            "hash",
            "why",
            "sink",
            "urgent",
            "fence",
            "due_at",
            "deletion");
    return ERASED.stream().sorted().map(table -> new ErasedTable(table, harmless)).toList();
  }

  /** Those of these records whose ID or content is in some table. */
  public Set<Hash> holding(Collection<Hash> keys) {
    Set<Hash> found = new HashSet<>();
    tables.records().find(keys).values().stream()
        .filter(row -> row.state != State.ERASED || row.id != null || row.revision != 0)
        .forEach(row -> found.add(row.key));
    for (String rows :
        List.of(
            "staygone_hold where",
            "staygone_dismissed where",
            "staygone_rejection where",
            "staygone_decision where reason is not null and")) {
      found.addAll(sql.listIn("select key from " + rows + " key" + Sql.IN_LIST, Row::hash, keys));
    }
    found.addAll(tables.questions().find(keys).keySet());
    found.addAll(tables.sharedListing().among(keys));
    for (Cache.Kind kind : Cache.Kind.values()) {
      found.addAll(tables.cache().usedBy(kind, keys).keySet());
    }
    return found;
  }

  /**
   * Clears all but each record's own row, picture and outbox rows, which {@link Transitions#erase}
   * rewrites.
   */
  void remove(List<Hash> keys) {
    tables.history().remove(tables.records().find(keys).values());
    tables.cache().release(keys);
    tables.containers().forget(keys);
    tables.subjectKeys().remove(keys);
    tables.sharedListing().remove(keys);
    for (String table : List.of("staygone_dismissed", "staygone_rejection")) {
      sql.updateEach("delete from " + table + " where key = ?", keys, key -> Sql.values(key));
    }
    for (String table : List.of("staygone_question", "staygone_narrowing")) {
      sql.updateEach(
          "delete from " + table + " where source = ? and key = ?",
          keys,
          key -> Sql.values(source, key));
    }
    sql.updateEach(
        "update staygone_decision set reason = null where key = ? and reason is not null",
        keys,
        key -> Sql.values(key));
    // Any kept answer to a batch, and any listing's position, may spell an ID.
    sql.update("delete from staygone_request where source = ?", source);
    tables.buckets().forgetCheckpoints();
  }
}
