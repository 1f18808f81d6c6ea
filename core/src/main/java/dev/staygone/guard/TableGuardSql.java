package dev.staygone.guard;

import dev.staygone.gate.GuardRules;
import dev.staygone.ledger.SourcePolicy;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The parts of a table guard's SQL that depend on the table's columns. In them, {@code t} is the
 * row that is judged, {@code r} a row of the table and {@code h} a hold.
 */
record TableGuardSql(GuardedTable table, GuardHome home, GuardRules rules) {
  private static final Set<String> INTEGERS = Set.of("smallint", "integer", "bigint");
  private static final String IS_SERIALIZABLE =
      "(current_setting('transaction_isolation') = 'serializable')";
  private static final String CARRY_ON =
      "; exception when others then raise warning 'staygone: the observing guard met error %, and let the row pass', sqlstate; return new; end";

  Map<String, String> placeholders(SourcePolicy policy, boolean observe) {
    requireUsableKey();
    Map<String, String> values = new HashMap<>();
    values.put("id", folded(table, table.layout().id()));
    values.put("id_as_spelt", table.layout().id());
    values.put("folds_case", String.valueOf(table.keyIgnoresCase()));
    values.put("generation", generation("t"));
    values.put("generation_literal", SqlText.literal(rules.generation()));
    values.put(
        "recreate_roles",
        rules.recreateRoles().stream()
            .map(SqlText::literal)
            .collect(Collectors.joining(", ", "array[", "]")));
    values.put("max_rejections", String.valueOf(policy.stop().maxRejections()));
    values.put("max_backwards", String.valueOf(policy.stop().maxBackwards()));
    values.put(
        "rejection_period",
        "interval '" + policy.stop().rejectionPeriod().toMillis() + " milliseconds'");
    values.put("last_deleter_literal", SqlText.literal(home.qualifier() + "last_deleter"));
    values.put(
        "key_columns",
        table.idColumns().stream().map(GuardedTable.Column::sql).collect(Collectors.joining(", ")));
    values.put("key_differs", "record_image_ne(%s, %s)".formatted(keyOf("old"), keyOf("new")));
    values.put("erased_rows_literal", SqlText.literal(home.qualifier() + "erased_rows"));
    values.put(
        "is_plain_update",
        observe || rules.parent() != null || rules.refusesWhilePaused()
            ? "false"
            : "new.%1$s operator(pg_catalog.>) old.%1$s and pg_catalog.record_image_eq(%2$s, %3$s)"
                .formatted(SqlText.name(rules.generation()), keyOf("old"), keyOf("new")));
    values.put("same_key", hasKey(column -> "t." + column.sql()));
    values.put("cells_key", hasKey(column -> column.in("$1")));
    values.put("held_key", isHeldRow());
    String pauseCheck = home.qualifier() + "require_unpaused(";
    boolean pauses = rules.refusesWhilePaused() && !observe;
    values.put("pause_check", pauses ? "perform " + pauseCheck + "tg_relid, new, new);" : "");
    values.put(
        "update_pause_check", pauses ? "perform " + pauseCheck + "relation, new, old);" : "");
    // An observing guard fails no write. So it survives its own errors, and reads nothing in a
    // serializable transaction, which a read can doom.
    values.put("try", observe ? "begin" : "");
    values.put("catch", observe ? CARRY_ON : "");
    values.put("looks_away", observe ? IS_SERIALIZABLE : "false");
    values.put("parent_id", parentId());
    values.put("parent_generation", parentGeneration());
    values.put("is_parent", isParent());
    String parent = rules.parent();
    values.put(
        "may_have_witness",
        (observe ? "not " + IS_SERIALIZABLE + " and " : "")
            + (parent == null
                ? "w.lookup = lookup"
                : home.sql("w.lookup in (lookup, ${guard}lookup_of(${guard}digest_of(")
                    + parentId()
                    + ")))"));
    // As with a foreign key, a child waits for its parent's deletion, and the deletion for the
    // child.
    String lock =
        parent == null || observe
            ? ""
            : "perform from %s r where %s for key share;".formatted(table.sql(), isParent());
    values.put("parent_lock", lock);
    values.put(
        "new_parent_lock",
        parent == null || observe
            ? ""
            : "if concat(new.%s) <> concat(old.%1$s) then %s end if;"
                .formatted(SqlText.name(parent), lock));
    values.put(
        "cascade",
        parent != null && policy.cascade() && !observe ? cascade(table.column(parent)) : "");
    return values;
  }

  /**
   * SQL for an ID as witnesses know it. It is the same as {@link ErasedDigests#fold} where the key
   * ignores case.
   */
  static String folded(GuardedTable table, String id) {
    return table.keyIgnoresCase() ? "lower(" + id + " collate \"C\")" : id;
  }

  /** Only a unique index makes a write wait for a deletion of the same ID. */
  private void requireUsableKey() {
    if (!table.hasUniqueId()) {
      throw table.refusal(
          "no primary key or unique index makes its ID unique at once",
          "Set the source's 'id' to all the columns of a key that is not deferrable.");
    }
    if (table.idColumns().stream().anyMatch(GuardedTable.Column::generated)) {
      throw table.refusal(
          "its ID is a generated column, which a trigger cannot see in time",
          "Set the source's 'id' to the columns that it is computed from.");
    }
  }

  String generation(String row) {
    return integer(row, rules.generation());
  }

  private String integer(String row, String name) {
    GuardedTable.Column column = table.column(name);
    if (!INTEGERS.contains(column.baseType()) || column.generated()) {
      throw table.refusal(
          "its column '%s' is not an integer that writers set".formatted(name),
          "Name a smallint, integer or bigint column in the source's 'guard'.");
    }
    return row + "." + column.sql() + "::bigint";
  }

  /** Whether {@code r} has the key of {@code h}. */
  String isHeldRow() {
    return hasKey(column -> column.in("h.cells"));
  }

  private String keyOf(String row) {
    return table.idColumns().stream()
        .map(column -> row + "." + column.sql())
        .collect(Collectors.joining(", ", "row(", ")"));
  }

  private String hasKey(Function<GuardedTable.Column, String> value) {
    return table.idColumns().stream()
        .map(column -> "r.%s %s %s".formatted(column.sql(), column.equality(), value.apply(column)))
        .collect(Collectors.joining(" and "));
  }

  private GuardedTable.Column singleKey() {
    if (table.idColumns().size() > 1) {
      throw table.refusal(
          "guard.parent names one column, and its ID has several",
          "Remove guard.parent, or use a key of one column.");
    }
    return table.idColumns().get(0);
  }

  private String parentKey(String parent) {
    return "t." + table.column(parent).sql() + "::" + singleKey().baseType();
  }

  private String parentId() {
    String parent = rules.parent();
    return parent == null
        ? "null::text"
        : folded(
            table,
            "(case when %s is not null then concat(%1$s) end collate \"C\")"
                .formatted(parentKey(parent)));
  }

  private String parentGeneration() {
    String column = rules.parentGeneration();
    return column == null ? "null::bigint" : integer("t", column);
  }

  private String isParent() {
    String parent = rules.parent();
    return parent == null ? "false" : hasKey(key -> parentKey(parent));
  }

  /**
   * Deletes all descendants in one statement, since a trigger for each level would run out of
   * stack.
   */
  private String cascade(GuardedTable.Column parent) {
    GuardedTable.Column key = singleKey();
    String hasParent = "r.%s::%s %s".formatted(parent.sql(), key.baseType(), key.equality());
    String statement =
        """
        with recursive below (key) as (
          select r.%1$s from %2$s r where %3$s %4$s union select r.%1$s from %2$s r join below on %3$s below.key)
        delete from %2$s r using below where r.%1$s %5$s below.key"""
            .formatted(key.sql(), table.sql(), hasParent, key.in("$1"), key.equality());
    return "perform %1$srun($q$%2$s$q$, %1$scells_of(relation, t));"
        .formatted(home.qualifier(), statement);
  }

  /**
   * A later write overtakes a hold. The triggers leave that to this statement, so that ordinary
   * writes need not look. It waits for no writer, and so cannot deadlock with one.
   */
  String dropOvertakenHolds() {
    return """
        delete from %1$shold where digest in (
          select h.digest from %1$shold h join %2$s r on %3$s
          where %4$s > h.generation or (%4$s = h.generation and h.reason <> 'conflict') for update of h skip locked)"""
        .formatted(home.qualifier(), table.sql(), isHeldRow(), generation("r"));
  }

  /** Gives each orphan's ID and the count of them all, up to a limit. */
  String orphans() {
    return """
        select %2$s, count(*) over () from %3$s t join %1$switness w on w.key = %1$skey_of(%1$sdigest_of(%4$s))
        where w.erased or %5$s is null or %1$scovers(w, %5$s) or not exists (select from %3$s r where %6$s)
        order by 1 limit ?"""
        .formatted(
            home.qualifier(),
            table.layout().id(),
            table.sql(),
            parentId(),
            parentGeneration(),
            isParent());
  }
}
