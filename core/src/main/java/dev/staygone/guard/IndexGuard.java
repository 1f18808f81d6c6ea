package dev.staygone.guard;

import static java.util.Objects.requireNonNull;

import dev.staygone.audit.tables.ErasedNames;
import dev.staygone.gate.DeletionCause;
import dev.staygone.guard.tables.ErasedDigests;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Advice;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Hash;
import dev.staygone.spi.PostgresTable;
import dev.staygone.spi.Sink;
import dev.staygone.storage.Pagination;
import dev.staygone.storage.sql.SqlWriter;
import dev.staygone.work.Batches;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The guard on a table of chunks, whose rows have no generation. In an adopted table it holds the
 * rows of deleted records aside. In a managed one it drops them, since a delivery writes a record
 * that returns.
 */
public final class IndexGuard implements GuardKind {
  /** Until then, the repeats of a held chunk show how often it was replayed. */
  private static final Duration REPEATS_KEPT = Duration.ofMinutes(10);

  private final SourceLedger source;
  private final String sink;
  private final Spelling spelling;
  private final boolean adopted;

  /**
   * How a stored ID maps to the source's.
   *
   * @param respellings by the names that the template knows, in their order
   * @param unmapped the beginnings of respelt IDs that are none of the source's
   */
  public record Spelling(List<String> respellings, List<String> prefixes, List<String> unmapped) {
    /** The values for the template's function that maps an ID. */
    public Map<String, String> placeholders() {
      return Map.of(
          "respellings",
          array(respellings.stream()),
          "prefixes",
          array(prefixes.stream().sorted(Comparator.comparingInt(String::length).reversed())),
          "unmapped",
          array(unmapped.stream()));
    }
  }

  private IndexGuard(SourceLedger source, String sink, Spelling spelling, boolean adopted) {
    this.source = source;
    this.sink = sink;
    this.spelling = spelling;
    this.adopted = adopted;
  }

  /** Present if the store is a PostgreSQL table. */
  public static Optional<Guard> onAdopted(
      SourceLedger source, String sink, ForeignStore store, Spelling spelling) {
    return store
        .postgresTable()
        .map(table -> new IndexGuard(source, sink, spelling, true).on(table, store.location()));
  }

  /** Present if the store is a PostgreSQL table. */
  public static Optional<Guard> onManaged(SourceLedger source, String sink, Sink store) {
    var exact = new Spelling(List.of(), List.of(""), List.of());
    return store
        .postgresTable()
        .map(table -> new IndexGuard(source, sink, exact, false).on(table, store.location()));
  }

  private Guard on(PostgresTable table, Optional<Sink.Location> location) {
    return new Guard(source, sink, table, location.map(Sink.Location::address).orElse(sink), this);
  }

  @Override
  public String label() {
    return "index_"
        + ErasedDigests.digestOf(source.keyName() + "\n" + sink).toString().substring(0, 8);
  }

  @Override
  public List<String> triggerFunctions() {
    return adopted
        ? List.of(GuardHome.FIRST_TRIGGER, "before_update")
        : List.of(GuardHome.FIRST_TRIGGER, "before_update", "after_delete");
  }

  @Override
  public String template() {
    return "index.sql";
  }

  @Override
  public Map<String, String> placeholders(GuardedTable table, GuardHome home, boolean observe) {
    if (table.idColumns().stream().anyMatch(GuardedTable.Column::generated)) {
      throw table.refusal(
          "its ID or its filter is a generated column, which a trigger cannot see in time",
          "In the sink's settings, name what that column is computed from.");
    }
    Map<String, String> values = new HashMap<>(rules(table));

    values.put("holds", String.valueOf(adopted));
    // An observing guard never fails a write.
    values.put(
        "catch",
        observe
            ? "exception when others then raise warning 'staygone: the observing guard met error %, and let the row pass', sqlstate; return true;"
            : "");
    if (table.layout().index() instanceof PostgresTable.Managed managed) {
      values.put("chunk", "null::text");
      values.put(
          "is_delivery",
          SqlText.checked(managed.isDelivery()).formatted(home.sql("${guard}writer()")));
      values.put(
          "wait_for_delivery", "perform from " + SqlText.checked(managed.fence()) + " for share;");
    } else if (table.layout().index() instanceof PostgresTable.Adopted theirs) {
      values.put("chunk", SqlText.checked(theirs.chunk()));
      values.put("is_delivery", "false");
      values.put("wait_for_delivery", "");
    }
    return values;
  }

  /** What decides whose a row is. */
  private Map<String, String> rules(GuardedTable table) {
    PostgresTable.Index index = requireNonNull(table.layout().index());
    Map<String, String> values = new TreeMap<>(spelling.placeholders());
    values.put("id", table.layout().id());
    values.put(
        "filter",
        SqlText.checked(
            index instanceof PostgresTable.Managed managed
                ? managed.source() + " = any (" + array(source.names().stream().sorted()) + ")"
                : ((PostgresTable.Adopted) index).filter()));
    return values;
  }

  private static String array(Stream<String> texts) {
    return texts.map(SqlText::literal).collect(Collectors.joining(", ", "array[", "]::text[]"));
  }

  @Override
  public String settings(GuardedTable table) {
    return rules(table).toString();
  }

  /**
   * A held record's witness is lifted only as its rows are released, and a managed record's only by
   * its delivery.
   */
  @Override
  public void copyWitnesses(SqlWriter sql, GuardHome home, List<LedgerRecord> records) {
    HeldChunks.addWitnesses(
        sql, home, records.stream().filter(this::staysAway).map(LedgerRecord::id).toList());
    if (adopted) {
      HeldChunks.liftIdleWitnesses(
          sql, home, records.stream().filter(LedgerRecord::isLive).map(LedgerRecord::id).toList());
    }
  }

  /**
   * Another pipeline may still read what we may not, so its rows of such a record are no ghosts.
   */
  private boolean staysAway(LedgerRecord record) {
    if (record.isLive()) {
      return false;
    }
    DeletionCause cause = requireNonNull(record.witness()).cause();
    return cause != DeletionCause.NEVER_LIVE && !(adopted && cause == DeletionCause.ACCESS_LOST);
  }

  /**
   * Drops repeats, and the rows that have waited for as long as a deleted record's content is kept.
   */
  @Override
  public void exchange(InstalledGuard guard) {
    GuardHome home = guard.home();
    Instant now = source.ledger().now();
    guard
        .database()
        .update(
            sql -> {
              OverlappingWriters.note(sql, home);
              sql.update(
                  home.sql(
"""
delete from ${guard}hold where at < to_timestamp(? / 1000.0) and digest in (select digest from (
  select digest, generation <> first_value(generation) over (partition by key, chunk order by at desc) from ${guard}hold) held (digest, is_repeat) where is_repeat)"""),
                  now.minus(REPEATS_KEPT));
              sql.update(
                  home.sql(
"""
with dropped as (delete from ${guard}hold where at < to_timestamp(? / 1000.0) returning key, id, at, actor, reason)
insert into ${guard}log (key, id, at, actor, reason) select distinct on (key) * from dropped order by key, at desc
                    on conflict do nothing"""),
                  now.minus(source.policy().purgeAfter()));
            });
    GuardLog.drain(guard);
  }

  /**
   * Some pipelines store a file under its name alone. A live record's rows are left to the scan of
   * the table.
   */
  @Override
  public void dropAliases(InstalledGuard guard, Set<Hash> erased) {
    if (!adopted || !spelling.prefixes().contains("")) {
      return;
    }
    Set<Hash> names = new HashSet<>();
    for (List<Hash> page : Batches.of(List.copyOf(erased), Pagination.SIZE)) {
      names.addAll(
          source.read(
              tx -> {
                Set<Hash> found = new HashSet<>(ErasedNames.of(tx, source, page).keySet());
                tx.records().find(List.copyOf(found)).values().stream()
                    .filter(LedgerRecord::isLive)
                    .forEach(live -> found.remove(live.key()));
                return found;
              }));
    }
    for (String id : new GuardCopy(source, guard.database(), guard.home()).idsAmong(names)) {
      guard
          .database()
          .update(
              sql ->
                  sql.update(
                      guard
                          .home()
                          .sql(
                              "delete from ${guard}hold where key = ${guard}key_of(${guard}digest_of(?)) and strpos(stored_id, '/') = 0"),
                      id));
    }
  }

  @Override
  public Optional<Advice> awaitWriters(InstalledGuard guard) {
    return OverlappingWriters.haveEnded(guard)
        ? Optional.empty()
        : Optional.of(
            new Advice(
                "A transaction that was writing to sink '"
                    + sink
                    + "' before the latest deletion or erasure is still open, and may hold those records.",
                "Let it end. pg_stat_activity shows it."));
  }
}
