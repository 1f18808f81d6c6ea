package dev.staygone.kit.internal.postgres;

import java.sql.SQLException;
import java.util.List;

/**
 * What a copy of a table needs in order to replace it. Every name is quoted.
 *
 * @param file the file node, which changes if the table is truncated or rewritten
 * @param columns the columns that are not generated
 * @param shape everything else that {@code like} copies, so that a change to it is noticed
 * @param options statements that give the copy the table's storage and sampling options
 * @param indexes statements to run once the copy is filled
 * @param afterSwap statements to run once the copy has the table's name
 */
record TableDefinition(
    String file,
    String columns,
    String key,
    List<String> shape,
    List<String> options,
    List<String> indexes,
    List<String> afterSwap) {
  /** True if the table has a property or a dependent object that a copy would lose. */
  private static final String CANNOT_BE_SWAPPED =
"""
select (c.relkind <> 'r' or c.relpersistence <> 'p' or c.relforcerowsecurity or c.relreplident <> 'd' or c.reltablespace <> 0
  or not has_schema_privilege(c.relnamespace, 'create') or not has_schema_privilege(c.relowner, c.relnamespace, 'create')
  or not pg_has_role(c.relowner, 'member')
  or not exists (select from pg_index where indrelid = c.oid and indisprimary)
  or exists (select from pg_index x join pg_class i on i.oid = indexrelid
    where indrelid = c.oid and (not indisvalid or not indimmediate or indisclustered or i.reltablespace <> 0))
  or exists (select from pg_inherits where c.oid in (inhrelid, inhparent))
  or exists (select from pg_attribute where attrelid = c.oid and (attacl is not null or attoptions is not null))
  or exists (select from pg_seclabel where classoid = 'pg_class'::regclass and objoid = c.oid)
  or exists (select from pg_depend where classid = 'pg_class'::regclass and objid = c.oid and deptype = 'e')
  or exists (select from pg_publication_tables where (schemaname, tablename) = (n.nspname, c.relname))
  or exists (select from pg_depend where refclassid = 'pg_type'::regclass and deptype <> 'i'
    and refobjid in (c.reltype, (select typarray from pg_type where oid = c.reltype)))
  or exists (select from pg_depend d where refclassid = 'pg_class'::regclass and refobjid = c.oid and not case classid
    when 'pg_type'::regclass then objid = c.reltype
    when 'pg_attrdef'::regclass then true
    when 'pg_class'::regclass then objid = c.oid or exists (select from pg_class where oid = objid and relkind in ('i', 't'))
    when 'pg_constraint'::regclass then exists (select from pg_constraint
      where oid = objid and conrelid = c.oid and contype in ('p', 'u', 'c', 'n') and convalidated)
    when 'pg_policy'::regclass then exists (select from pg_policy where oid = objid and polrelid = c.oid)
    when 'pg_trigger'::regclass then exists (select from pg_trigger where oid = objid and (tgname = 'staygone_rewrite' or starts_with(tgname, 'zz_staygone_')))
    when 'pg_rewrite'::regclass then exists (select from pg_rewrite r join pg_class v on v.oid = ev_class
      where r.oid = objid and rulename = '_RETURN' and v.relkind = 'v' and v.relpersistence = 'p'
        and pg_has_role(v.relowner, 'usage') and has_schema_privilege(v.relnamespace, 'create'))
    else false end))::text
from pg_class c join pg_namespace n on n.oid = c.relnamespace where c.oid = ?::regclass""";

  private static final String OPTIONS =
"""
with given (t, copy) as (select ?::regclass, ?::text)
select line from (
  select format('alter table %s set (%s)', copy, array_to_string(reloptions, ', '))
  from given join pg_class on oid = t where reloptions is not null
  union all
  select format('alter table %s alter %I set statistics %s', copy, attname, attstattarget)
  from given join pg_attribute on attrelid = t where attnum > 0 and not attisdropped and attstattarget >= 0
) as lines (line) order by 1""";

  private static final String INDEXES =
"""
with given (t, copy, prefix) as (select ?::regclass, ?::text, ?::text)
select format('create %sindex %I on %s', case when indisunique then 'unique ' end, prefix || i.oid, copy)
  || substr(pg_get_indexdef(i.oid), length(format('CREATE %sINDEX %I ON %s', case when indisunique then 'UNIQUE ' end, i.relname, t)) + 1)
  || coalesce((select format('; alter table %s add %s using index %I', copy,
    case contype when 'p' then 'primary key' else 'unique' end, prefix || i.oid)
    from pg_constraint where conindid = i.oid and conrelid = t), '')
from given join pg_index on indrelid = t join pg_class i on i.oid = indexrelid order by i.oid""";

  private static final String AFTER_SWAP =
"""
with given (t, prefix) as (select ?::regclass, ?::text)
select line from (
  select 1, format('alter index %s.%I rename to %I', i.relnamespace::regnamespace, prefix || i.oid, i.relname)
  from given join pg_index on indrelid = t join pg_class i on i.oid = indexrelid
  union all
  select 2, format('grant %s on %s to %s%s', privilege_type, t, case grantee when 0 then 'public' else grantee::regrole::text end,
    case when is_grantable then ' with grant option' end)
  from given join pg_class on oid = t, aclexplode(relacl) where grantee <> relowner
  union all
  select 2, format('create policy %I on %s as %s for %s to %s', policyname, t, permissive, cmd,
    (select string_agg(quote_ident(role), ', ') from unnest(roles) role))
    || coalesce(' using (' || qual || ')', '') || coalesce(' with check (' || with_check || ')', '')
  from given join pg_policies on format('%I.%I', schemaname, tablename) = t::text
  union all
        select 2, pg_get_triggerdef(g.oid) || format('; alter table %s %s trigger %I', t,
            case tgenabled when 'A' then 'enable always' when 'R' then 'enable replica' when 'D' then 'disable' else 'enable' end, tgname)
          from given join pg_trigger g on tgrelid = t where starts_with(tgname, 'zz_staygone_')
        union all
  select 2, format('alter table %s disable row level security', t) from given join pg_class on oid = t where not relrowsecurity
  union all
  select 2, format('comment on %s %s is %L', case c.oid when t then 'table' else 'index' end, c.oid::regclass, obj_description(c.oid, 'pg_class'))
  from given join pg_class c on c.oid = t or c.oid in (select indexrelid from pg_index where indrelid = t)
  where obj_description(c.oid, 'pg_class') is not null
) as lines (step, line) order by step, line""";

  /**
   * Repeats each view's options, since replacing a view resets options such as security_invoker.
   */
  private static final String VIEWS =
"""
select distinct format('create or replace view %s %s as %s', v.oid::regclass,
  'with (' || array_to_string(v.reloptions, ', ') || ')', pg_get_viewdef(v.oid))
from pg_depend join pg_rewrite r on classid = 'pg_rewrite'::regclass and r.oid = objid join pg_class v on v.oid = ev_class
where refclassid = 'pg_class'::regclass and refobjid = ?::regclass""";

  /**
   * Whether a copy cannot replace the table, such as when it is published or has a trigger that is
   * no guard's.
   */
  static boolean cannotBeSwapped(MaintenanceSession session, String table) throws SQLException {
    return session.text(CANNOT_BE_SWAPPED, table).equals("true");
  }

  /** Until the swap, the names of the copy's indexes begin with the prefix. */
  static TableDefinition read(MaintenanceSession session, String table, String copy, String prefix)
      throws SQLException {
    return new TableDefinition(
        session.text("select pg_relation_filenode(?::regclass)", table),
        session.text(
"""
select string_agg(quote_ident(attname), ', ' order by attnum) from pg_attribute
where attrelid = ?::regclass and attnum > 0 and not attisdropped and attgenerated = ''""",
            table),
        session.text(
"""
select string_agg(quote_ident(attname), ', ' order by attnum) from pg_index
join pg_attribute on attrelid = indrelid and attnum = any(indkey) where indrelid = ?::regclass and indisprimary""",
            table),
        session.texts(
"""
with given (t) as (select ?::regclass)
select concat_ws(' ', attname, atttypid, atttypmod, attnotnull) from given join pg_attribute on attrelid = t
union all select oid::text from given join pg_constraint on conrelid = t
union all select oid::text from given join pg_attrdef on adrelid = t
union all select relowner::text from given join pg_class on oid = t order by 1""",
            table),
        session.texts(OPTIONS, table, copy),
        session.texts(INDEXES, table, copy, prefix),
        session.texts(AFTER_SWAP, table, prefix));
  }

  /** Statements that recreate the table's views, so that after the swap they read the copy. */
  static List<String> views(MaintenanceSession session, String table) throws SQLException {
    return session.texts(VIEWS, table);
  }
}
