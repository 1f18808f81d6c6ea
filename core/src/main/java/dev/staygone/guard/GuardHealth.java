package dev.staygone.guard;

import dev.staygone.storage.sql.ResultRow;
import dev.staygone.storage.sql.SqlReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whether an installed guard still judges every writer.
 *
 * @param fault completes a sentence about the guard, if it does not
 * @param notes lesser findings, in the same form
 */
record GuardHealth(boolean observes, @Nullable String fault, List<String> notes) {
  private record State(boolean observes, String settings, String script, boolean intact) {}

  static GuardHealth read(SqlReader sql, GuardKind kind, GuardedTable table, GuardHome home) {
    State state =
        !home.has(sql, "state")
                || !sql.exists(
                    "pg_proc where oid = to_regprocedure(?)", home.qualifier() + "checksum()")
            ? null
            : sql.first(
                    home.sql(
                        "select observe::int, settings, script, (checksum = ${guard}checksum())::int from ${guard}state"),
                    row -> new State(row.flag(), row.text(), row.text(), row.flag()))
                .orElse(null);
    if (state == null
        || !Stream.of("witness", "hold", "log", "dismissed", "pass")
            .allMatch(name -> home.has(sql, name))) {
      return new GuardHealth(false, "has lost a part of its state", List.of());
    }
    Set<String> modes = triggerModes(sql, kind, table, home);
    String fault = null;
    if (modes.contains("missing")) {
      fault = "has lost a trigger, so not every writer is judged";
    } else if (modes.contains("D") || modes.contains("R")) {
      fault = "has a disabled trigger, so not every writer is judged";
    } else if (!state.intact()) {
      fault = "has a function that was changed or dropped";
    } else if (!state.settings().equals(GuardScript.settings(kind, table))) {
      fault = "was installed from other settings than the config has";
    }
    List<String> notes = new ArrayList<>();
    if (modes.contains("O")) {
      notes.add(
          "was disabled for a while, and no longer judges sessions that set session_replication_role");
    }
    if (isOpenToOthers(sql, home)) {
      notes.add("has tables on which other roles were granted rights");
    }
    if (!state.script().equals(GuardScript.version(kind))) {
      notes.add("was installed by another release");
    }
    return new GuardHealth(state.observes(), fault, notes);
  }

  private static boolean isOpenToOthers(SqlReader sql, GuardHome home) {
    return sql.exists(
        """
        pg_class c join pg_namespace n on n.oid = relnamespace, aclexplode(relacl) one
        where nspname = ? and starts_with(relname, ?) and one.grantee <> relowner and pg_get_userbyid(one.grantee) <> current_user""",
        home.schema(),
        home.prefix());
  }

  /** Each tgenabled among the expected triggers of the table and its partitions, or "missing". */
  private static Set<String> triggerModes(
      SqlReader sql, GuardKind kind, GuardedTable table, GuardHome home) {
    return Set.copyOf(
        sql.list(
            """
        select distinct coalesce(tgenabled::text, 'missing')
        from (select ?::oid union select relid::oid from pg_partition_tree(?::oid)) members (member)
          cross join unnest(?::text[]) function
          left join pg_trigger on tgrelid = member and tgname = ? || function and tgfoid = to_regprocedure(? || function || '()')""",
            ResultRow::text,
            table.layout().oid(),
            table.layout().oid(),
            kind.triggerFunctions().toArray(String[]::new),
            GuardHome.triggerName(kind.label(), ""),
            home.qualifier()));
  }
}
