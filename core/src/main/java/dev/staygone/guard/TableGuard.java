package dev.staygone.guard;

import static java.util.Objects.requireNonNull;

import dev.staygone.gate.DeletionCause;
import dev.staygone.gate.GuardRules;
import dev.staygone.guard.tables.GuardRegistry;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.SourcePolicy;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Source;
import dev.staygone.storage.sql.SqlWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The guard on an application's own table, which applies the gate's whole table. */
public final class TableGuard implements GuardKind {
  private static final int ORPHANS_LISTED = 100;

  private final String name;
  private final SourcePolicy policy;

  /** Null if the config has lost them while the guard is still installed. */
  private final @Nullable GuardRules rules;

  TableGuard(String name, SourcePolicy policy, @Nullable GuardRules rules) {
    this.name = name;
    this.policy = policy;
    this.rules = rules;
  }

  /** Present if the source is a PostgreSQL table. */
  public static Optional<Guard> of(RegisteredSource source) {
    if (!(source instanceof RegisteredSource.Pulled pulled)) {
      return Optional.empty();
    }
    Source connector = pulled.pull().source();
    return connector
        .postgresTable()
        .map(
            table ->
                new Guard(
                    source.ledger(),
                    "",
                    table,
                    connector.identity().location(),
                    new TableGuard(
                        source.name(), source.ledger().policy(), pulled.pull().guard())));
  }

  /** The same, only if the config asks for the guard or it was seen installed. */
  public static Optional<Guard> expectedOn(RegisteredSource source) {
    return source instanceof RegisteredSource.Pulled pulled
            && (pulled.pull().guard() != null
                || source.ledger().read(tx -> GuardRegistry.in(tx).find("")).isPresent())
        ? of(source)
        : Optional.empty();
  }

  static GuardRules requireRules(String source, @Nullable GuardRules rules) {
    if (rules == null) {
      throw Problem.badInput(
          "Source '" + source + "' has no 'guard' in the config.",
          "Add one that names the table's generation column, as in guard: {generation: generation}");
    }
    return rules;
  }

  private TableGuardSql sqlFor(GuardedTable table, GuardHome home) {
    return new TableGuardSql(table, home, requireRules(name, rules));
  }

  @Override
  public String label() {
    return "guard";
  }

  @Override
  public List<String> triggerFunctions() {
    return List.of(
        GuardHome.FIRST_TRIGGER,
        "after_insert",
        "before_update",
        "after_update",
        "after_delete",
        "before_truncate");
  }

  @Override
  public String template() {
    return "table.sql";
  }

  @Override
  public Map<String, String> placeholders(GuardedTable table, GuardHome home, boolean observe) {
    return sqlFor(table, home).placeholders(policy, observe);
  }

  @Override
  public String settings(GuardedTable table) {
    SourcePolicy.Stop stop = policy.stop();
    return rules == null
        ? ""
        : Stream.of(
                table.keyIgnoresCase(),
                rules.generation(),
                rules.parent(),
                rules.parentGeneration(),
                new TreeSet<>(rules.recreateRoles()),
                rules.refusesWhilePaused(),
                policy.cascade(),
                stop.maxRejections(),
                stop.rejectionPeriod(),
                stop.maxBackwards())
            .map(String::valueOf)
            .collect(Collectors.joining("\n"));
  }

  @Override
  public void prepare(InstalledGuard guard) {
    String function = guard.home().qualifier() + "cover_partitions()";
    try {
      guard
          .database()
          .update(
              sql -> {
                if (sql.exists(
                    "pg_class where oid = ?::oid and relkind = 'p' and to_regprocedure(?) is not null",
                    guard.table().layout().oid(),
                    function)) {
                  sql.exists(function);
                }
              });
    } catch (Problem failure) {
      if (Thread.currentThread().isInterrupted()) {
        throw failure;
      }
      // The check that follows reports the partition's missing trigger.
    }
  }

  /**
   * Adds the deletions that no trigger saw: those from before the guard, or of a dropped partition.
   */
  @Override
  public void copyWitnesses(SqlWriter sql, GuardHome home, List<LedgerRecord> records) {
    String[] ids =
        records.stream()
            .filter(
                record ->
                    !record.isLive()
                        && requireNonNull(record.witness()).cause() == DeletionCause.SOURCE)
            .map(LedgerRecord::id)
            .toArray(String[]::new);
    sql.update(
        home.sql(
            """
        insert into ${guard}witness (key, lookup)
        select ${guard}key_of(digest), ${guard}lookup_of(digest) from unnest(?::text[]) id, ${guard}state,
              ${guard}digest_of(case when folds_case then lower(id collate "C") else id end) digest
        on conflict do nothing"""),
        (Object) ids);
  }

  @Override
  public void exchange(InstalledGuard guard) {
    if (rules != null) {
      String overtaken = sqlFor(guard.table(), guard.home()).dropOvertakenHolds();
      guard.database().update(sql -> sql.update(overtaken));
      guard.database().update(sql -> sql.exists(guard.home().sql("${guard}refresh_hints()")));
    }
    new HoldCopies(guard).refresh();
    GuardPause.exchange(guard);
  }

  @Override
  public GuardStatus.@Nullable Orphans orphans(InstalledGuard guard) {
    if (rules == null || rules.parent() == null) {
      return null;
    }
    String query = sqlFor(guard.table(), guard.home()).orphans();
    List<Map.Entry<String, Long>> first =
        guard
            .database()
            .transaction(
                sql -> sql.list(query, row -> Map.entry(row.text(), row.number()), ORPHANS_LISTED));
    return new GuardStatus.Orphans(
        first.isEmpty() ? 0 : first.get(0).getValue(),
        first.stream().map(Map.Entry::getKey).toList());
  }
}
