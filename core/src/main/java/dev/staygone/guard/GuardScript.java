package dev.staygone.guard;

import dev.staygone.guard.tables.ErasedDigests;
import java.util.HashMap;
import java.util.Map;

/**
 * The SQL that installs or removes a guard. It holds no secret, so it can go into the owner's
 * migrations.
 */
final class GuardScript {
  private GuardScript() {}

  /**
   * The login is Staygone's own, which gets the right to read and decide what the guard has
   * refused.
   */
  static String install(
      GuardKind kind, GuardedTable table, GuardHome home, boolean observe, String login) {
    String flaw = table.flaw();
    if (flaw != null) {
      throw table.refusal(flaw, "Guard a plain or partitioned table whose owner sees every row.");
    }
    String idSettings =
        table.idColumns().stream().allMatch(GuardedTable.Column::hasPlainText)
            ? ""
            : SqlText.TEXT_CLAUSES;
    Map<String, String> values = new HashMap<>(home.placeholders());
    values.put("table", table.sql());
    values.put("table_literal", SqlText.literal(table.sql()));
    values.put("table_schema", SqlText.name(table.schema()));
    values.put("id", table.layout().id());
    values.put("folds_case", "false");
    values.put("trigger", GuardHome.triggerName(kind.label(), ""));
    values.put("observe", String.valueOf(observe));
    values.put("login_literal", SqlText.literal(login));
    values.put("settings_literal", SqlText.literal(settings(kind, table)));
    values.put("script_literal", SqlText.literal(version(kind)));
    values.put("text_settings", SqlText.TEXT_CLAUSES);
    values.put("id_settings", idSettings);
    values.put(
        "trigger_settings",
        "\nsecurity definer set search_path = pg_catalog, pg_temp set enable_seqscan = off set jit = off "
            + idSettings);
    values.putAll(kind.placeholders(table, home, observe));
    values.put("triggers", SqlText.fill(SqlText.template(kind.template()), values));
    return SqlText.fill(SqlText.template("install.sql"), values);
  }

  static String remove(GuardHome home) {
    return SqlText.fill(SqlText.template("remove.sql"), home.placeholders());
  }

  /** What the guard stores to show which config it was installed from. */
  static String settings(GuardKind kind, GuardedTable table) {
    return ErasedDigests.digestOf(table.sql() + table.layout().idColumns() + kind.settings(table))
        .toString();
  }

  /** What the guard stores to show which release installed it. */
  static String version(GuardKind kind) {
    return ErasedDigests.digestOf(
            SqlText.template("install.sql") + SqlText.template(kind.template()))
        .toString();
  }
}
