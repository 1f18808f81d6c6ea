-- Removes a Staygone guard with its witnesses and held rows. It is one statement, and can be repeated.
do $guard$
declare
  home constant oid := pg_catalog.to_regnamespace(${schema_literal});
  earlier_timeout constant text := pg_catalog.current_setting('lock_timeout');
  statement text;
begin
-- Readers and writers queue behind a waiting lock, so the wait is short.
set local lock_timeout = '1s';
-- The triggers go with their functions, which come first: a writer locks the guarded table before the guard's own.
for statement in
  select text from (
    select 1, pg_catalog.format('drop function %s cascade', oid::regprocedure) from pg_catalog.pg_proc
      where pronamespace = home and pg_catalog.starts_with(proname, ${local_literal})
    union all
    select 2, pg_catalog.format('drop %s if exists %s', case relkind when 'S' then 'sequence' else 'table' end, oid::regclass) from pg_catalog.pg_class
      where relnamespace = home and pg_catalog.starts_with(relname, ${local_literal})
        and (relkind = 'r' or (relkind = 'S' and relname not like '%\_number\_seq'))
    union all
    select 3, pg_catalog.format('drop schema %s', home::regnamespace) where home is not null and ${own_schema}
  ) steps (place, text) order by place
loop
  execute statement;
end loop;
perform pg_catalog.set_config('lock_timeout', earlier_timeout, true);
end $guard$;
