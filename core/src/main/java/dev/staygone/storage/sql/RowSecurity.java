package dev.staygone.storage.sql;

import dev.staygone.spi.Problem;
import java.sql.SQLException;
import java.util.List;

/**
 * Closes our PostgreSQL tables to the roles of a web API. Supabase grants its anonymous role every
 * new table, and serves each one that has no row security. Other roles keep what they were granted.
 */
public final class RowSecurity {
  /** The roles of Supabase, Neon and PostgREST. */
  private static final String WEB_ROLES =
      "('anon', 'anonymous', 'web_anon', 'authenticated', 'authenticator')";

  private RowSecurity() {}

  /**
   * Those of these tables that have none, and that this user can change. A choice of the owner's
   * stands.
   */
  public static List<String> lacking(SqlReader sql, List<String> tables) {
    return sql.list(
        """
        select relname from pg_class
        where relname = any(?) and relnamespace = (select oid from pg_namespace where nspname = current_schema())
          and relkind = 'r' and not relrowsecurity and pg_has_role(relowner, 'usage')""",
        ResultRow::text,
        SqlWriter.array(tables, table -> table));
  }

  /**
   * Leaves the table as it is if a long read, such as a dump, has it. The next start tries again.
   */
  public static boolean enable(SqlWriter sql, String table) {
    sql.update("savepoint row_security");
    try {
      sql.update("set local lock_timeout = '2s'");
      sql.update("alter table " + table + " enable row level security");
    } catch (Problem problem) {
      if (problem.getCause() instanceof SQLException cause && "55P03".equals(cause.getSQLState())) {
        sql.update("rollback to row_security");
        return false;
      }
      throw problem;
    }
    sql.update("drop policy if exists staygone_granted on " + table);
    sql.update(
        "create policy staygone_granted on %s using (current_user not in %2$s and session_user not in %2$s)"
            .formatted(table, WEB_ROLES));
    // Row security does not cover truncate.
    for (String role :
        sql.list(
            "select rolname from pg_roles where rolname in "
                + WEB_ROLES
                + " and rolname <> current_user",
            ResultRow::text)) {
      sql.update("revoke all on " + table + " from " + role);
    }
    return true;
  }
}
