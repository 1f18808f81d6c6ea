package dev.staygone.sinks.sql;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;

/**
 * Keeps roles that were granted access by default out of our PostgreSQL tables. Supabase grants its
 * anonymous role every new table in {@code public}, and only row security keeps that role out. The
 * owner is not affected.
 */
final class RowSecurity {
  private static final String LOCK_NOT_AVAILABLE = "55P03";

  private RowSecurity() {}

  /**
   * Runs once: row security on the owner table marks it as done, so an administrator's later change
   * to the other tables is kept.
   */
  static void enable(Connection connection, SinkTables tables, boolean created)
      throws SQLException {
    if (!isOpen(connection, tables.owner())) {
      return;
    }
    Savepoint before = connection.setSavepoint();
    try {
      // A long read must not hold up deletions. The next claim tries again.
      SqlFragment.of("set local lock_timeout = '1s'").run(connection);
      for (SqlFragment table : List.of(tables.chunks(), tables.fences(), tables.owner())) {
        if (isOpen(connection, table)) {
          close(connection, table, created);
        }
      }
    } catch (SQLException e) {
      if (!LOCK_NOT_AVAILABLE.equals(e.getSQLState())) {
        throw e;
      }
      connection.rollback(before);
    }
  }

  private static void close(Connection connection, SqlFragment table, boolean created)
      throws SQLException {
    SqlFragment.of("alter table %s enable row level security", table).run(connection);
    if (!created) {
      // An application may be reading it under a role of its own.
      SqlFragment.of("drop policy if exists staygone_granted on %s", table).run(connection);
      SqlFragment.of(
              "create policy staygone_granted on %s using (current_user not in ('anon', 'authenticated'))",
              table)
          .run(connection);
    }
  }

  /** Whether the table lacks row security, and this user owns it and so can enable it. */
  private static boolean isOpen(Connection connection, SqlFragment table) throws SQLException {
    return SqlFragment.of(
            "select 1 from pg_class where oid = to_regclass(%s) and not relrowsecurity and pg_has_role(relowner, 'usage')",
            table.text())
        .first(connection)
        .isPresent();
  }
}
