package dev.staygone.guard;

import dev.staygone.guard.tables.ErasedDigests;
import dev.staygone.storage.sql.SqlReader;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where a guard's tables and functions are. They get a schema of their own, which writers cannot
 * enter. If the table's owner may not create one, they go beside the table, under a prefix and
 * behind row security.
 *
 * @param prefix empty in a schema of their own
 */
record GuardHome(String schema, String prefix) {
  /** The trigger that every kind of guard has, and the name of its function. */
  static final String FIRST_TRIGGER = "before_insert";

  /** The name of a guard's trigger, given that of its function. */
  static String triggerName(String label, String function) {
    return "zz_staygone_" + label + "_" + function;
  }

  /** Finds an installed guard, also after its table was renamed or its triggers were dropped. */
  static Optional<GuardHome> find(SqlReader sql, GuardedTable table, String label) {
    Optional<GuardHome> attached =
        sql.first(
            "select nspname, left(proname, -length(?)) from pg_trigger join pg_proc p on p.oid = tgfoid join pg_namespace n on n.oid = pronamespace where tgrelid = ?::oid and tgname = ?",
            row -> new GuardHome(row.text(), row.text()),
            FIRST_TRIGGER,
            table.layout().oid(),
            triggerName(label, FIRST_TRIGGER));
    return Stream.concat(attached.stream(), Stream.of(apart(table, label), beside(table, label)))
        .filter(home -> home.exists(sql))
        .findFirst();
  }

  /** Where a new guard would go. */
  static GuardHome choose(SqlReader sql, GuardedTable table, String label) {
    return sql.exists(
            """
        pg_class where oid = ?::oid and has_schema_privilege(relowner, relnamespace, 'create')
          and not has_database_privilege(current_database(), 'create') and not has_database_privilege(relowner, current_database(), 'create')""",
            table.layout().oid())
        ? beside(table, label)
        : apart(table, label);
  }

  private static GuardHome apart(GuardedTable table, String label) {
    return new GuardHome(uniqueName(table, label), "");
  }

  private static GuardHome beside(GuardedTable table, String label) {
    return new GuardHome(table.schema(), uniqueName(table, label) + "_");
  }

  /** Short enough that no object's name is cut at PostgreSQL's 63 bytes. */
  private static String uniqueName(GuardedTable table, String label) {
    String plain = table.name().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
    return "staygone_guard_%s_%s"
        .formatted(
            plain.substring(0, Math.min(plain.length(), 16)),
            ErasedDigests.digestOf(label + " " + table.sql()).toString().substring(0, 8));
  }

  /** Whether any of its tables is left. It needs no right on them. */
  boolean exists(SqlReader sql) {
    return has(sql, "state") || has(sql, "witness") || has(sql, "hold") || has(sql, "log");
  }

  boolean has(SqlReader sql, String table) {
    return sql.exists(
        "pg_class c join pg_namespace n on n.oid = relnamespace where nspname = ? and relname = ?",
        schema,
        prefix + table);
  }

  /** What goes before the plain name of one of its objects. */
  String qualifier() {
    return SqlText.name(schema) + "." + prefix;
  }

  /** Puts that in place of each <code>${guard}</code>. */
  String sql(String statement) {
    return SqlText.fill(statement, Map.of("guard", qualifier()));
  }

  Map<String, String> placeholders() {
    return Map.of(
        "guard",
        qualifier(),
        "guard_literal",
        SqlText.literal(qualifier()),
        "local",
        prefix,
        "local_literal",
        SqlText.literal(prefix),
        "schema_literal",
        SqlText.literal(SqlText.name(schema)),
        "own_schema",
        String.valueOf(prefix.isEmpty()));
  }
}
