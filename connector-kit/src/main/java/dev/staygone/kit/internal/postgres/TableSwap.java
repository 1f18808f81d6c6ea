package dev.staygone.kit.internal.postgres;

import java.sql.SQLException;
import java.util.List;

/**
 * Replaces a table with a copy of its rows, while others read and write it. A trigger records the
 * keys that change during the copy. The table is locked only to copy the last few of those and to
 * swap the names.
 */
final class TableSwap {
  private static final int FEW_CHANGES = 500;
  private static final int MAX_ROUNDS = 100;
  private static final String READ_COMMITTED = "read committed";

  private final MaintenanceSession session;
  private final String table;
  private final String name;
  private final String prefix;
  private final String copy;
  private final String changes;

  /** The table's name must be qualified and quoted. */
  TableSwap(MaintenanceSession session, String table) throws SQLException {
    this.session = session;
    this.table = table;
    String schema =
        session.text(
            "select relnamespace::regnamespace from pg_class where oid = ?::regclass", table);
    this.name = table.substring(schema.length() + 1);
    // The same in every attempt, so that the next one can clean up after a crash.
    this.prefix = "staygone_rewrite_" + session.text("select left(md5(?), 16)", name) + "_";
    this.copy = schema + "." + prefix + "rows";
    this.changes = schema + "." + prefix + "changes";
  }

  /** Drops what an earlier attempt left behind, including its copy of the rows. */
  void cleanUp() throws SQLException {
    if (session.isTrue("to_regclass(?) is not null", changes)) {
      // The copy goes first, since a long read of the table can block dropping the trigger.
      session.retryOnContention(() -> session.run("drop table if exists " + copy));
      session.retryOnContention(
          () ->
              session.run(
                  "drop function if exists %s() cascade; drop table %1$s".formatted(changes)));
    }
  }

  /** Returns false, and leaves the table as it was, if its definition changed during the copy. */
  boolean run(String beforeSwap) throws SQLException {
    TableDefinition definition = session.transaction(READ_COMMITTED, this::prepare);
    session.retryOnContention(
        () ->
            session.run(
                "insert into %1$s (%2$s) select %2$s from %3$s"
                    .formatted(copy, definition.columns(), table)));
    for (String index : definition.indexes()) {
      session.retryOnContention(() -> session.run(index));
    }
    session.retryOnContention(() -> session.run("vacuum (analyze) " + copy));
    return session.retryOnContention(
        () -> {
          for (int round = 0; round < MAX_ROUNDS; round++) {
            if (session.transaction("repeatable read", () -> catchUp(definition)) < FEW_CHANGES) {
              break;
            }
          }
          return session.once(READ_COMMITTED, () -> swap(definition, beforeSwap));
        });
  }

  private TableDefinition prepare() throws SQLException {
    session.run("lock table " + table + " in share row exclusive mode");
    TableDefinition definition = TableDefinition.read(session, table, copy, prefix);
    String owner =
        session.text("select relowner::regrole from pg_class where oid = ?::regclass", table);
    session.run("create table %s (like %s including all excluding indexes)".formatted(copy, table));
    session.run(
        "create table %s as select %s from %s with no data"
            .formatted(changes, definition.key(), table));
    for (String made : List.of(copy, changes)) {
      // Default privileges may have granted access to anyone. Autovacuum would hold locks on it.
      session.run(
          "alter table %s owner to %s, enable row level security, set (autovacuum_enabled = off)"
              .formatted(made, owner));
      for (String role :
          session.texts(
"""
select distinct case grantee when 0 then 'public' else grantee::regrole::text end
from pg_class, aclexplode(relacl) where oid = ?::regclass and grantee <> relowner""",
              made)) {
        session.run("revoke all on %s from %s".formatted(made, role));
      }
    }

    for (String statement : definition.options()) {
      session.run(statement);
    }
    String body =
"""
begin
  if tg_op <> 'INSERT' then insert into %1$s select %2$s from (select old.*) as changed; end if;
  if tg_op <> 'DELETE' then insert into %1$s select %2$s from (select new.*) as changed; end if;
  return null;
end"""
            .formatted(changes, definition.key());
    session.run(
"""
create function %1$s() returns trigger language plpgsql security definer set search_path = pg_catalog, pg_temp as %2$s;
revoke all on function %1$s() from public;
create trigger staygone_rewrite after insert or update or delete on %3$s for each row execute function %1$s();
alter table %3$s enable always trigger staygone_rewrite"""
            .formatted(changes, session.text("select quote_literal(?::text)", body), table));
    return definition;
  }

  /**
   * Copies the changed rows, and returns how many changes there were. The caller must provide a
   * single snapshot or lock out other writers.
   */
  private long catchUp(TableDefinition definition) throws SQLException {
    String changed = "(%s) in (select %1$s from %s)".formatted(definition.key(), changes);
    // The table of changes has no statistics, so the planner would otherwise scan both tables.
    session.run(
        "set local enable_hashjoin = off; set local enable_mergejoin = off; set local enable_material = off; set local jit = off");
    session.run("delete from %s where %s".formatted(copy, changed));
    session.run(
        "insert into %s (%s) select %2$s from %s where %s"
            .formatted(copy, definition.columns(), table, changed));
    return session.run("delete from " + changes);
  }

  private boolean swap(TableDefinition definition, String beforeSwap) throws SQLException {
    session.run(beforeSwap + "; lock table " + table);
    if (TableDefinition.cannotBeSwapped(session, table)
        || !TableDefinition.read(session, table, copy, prefix).equals(definition)) {
      return false;
    }
    catchUp(definition);
    session.run("alter table %s reset (autovacuum_enabled)".formatted(copy));
    for (String statement : definition.options()) {
      session.run(statement);
    }
    List<String> views = TableDefinition.views(session, table);
    String schema = table.substring(0, table.length() - name.length());
    session.run(
        "alter table %s rename to %sold; alter table %s rename to %s"
            .formatted(table, prefix, copy, name));
    for (String statement : views) {
      session.run(statement);
    }
    session.run("drop table %s%sold, %s; drop function %3$s()".formatted(schema, prefix, changes));
    for (String statement : definition.afterSwap()) {
      session.run(statement);
    }
    return true;
  }
}
