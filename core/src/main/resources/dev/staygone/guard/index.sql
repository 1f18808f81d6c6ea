-- A held row's generation is its writer's transaction. Its chunk is a hash that two writes of the same chunk share.
-- If an update would have taken the row from another record, it has that record's key too.
alter table ${guard}hold add if not exists stored_id text, add if not exists chunk bytea, add if not exists taken_from bytea;
alter table ${guard}hold alter stored_id set statistics 0, alter chunk set statistics 0;
-- A record's rows in one transaction count as one write.
create unique index if not exists ${local}log_write on ${guard}log (key, at);

-- The transactions that were writing when the latest witnesses came, and may have missed them.
create table if not exists ${guard}overlap (writer text primary key);
-- How far the witnesses had been copied when those were noted.
create table if not exists ${guard}noted (place text not null);

create or replace function ${guard}writers() returns setof text language sql as $body$
  select coalesce(pid || ' ' || virtualtransaction, 'prepared') from pg_locks
  where locktype = 'relation' and mode = 'RowExclusiveLock' and granted
    and database = (select oid from pg_database where datname = current_database())
    and relation in (select ${table_literal}::regclass union select relid from pg_partition_tree(${table_literal}::regclass))
$body$;

create or replace function ${guard}percent_decoded(url text) returns text language plpgsql immutable as $body$
declare
  bytes bytea;
begin
  if url !~ '^[A-Za-z][A-Za-z0-9_+.-]+:/' or url ~ '%(?![0-9A-Fa-f]{2})' then
    return url;
  end if;
  -- A text cannot have a NUL, and neither can an ID.
  select string_agg(case when starts_with(piece[1], '%') then decode(substr(piece[1], 2), 'hex') else convert_to(piece[1], 'UTF8') end, '' order by place)
    into bytes from regexp_matches(replace(url, '%00', '%01'), '%..|[^%]+', 'g') with ordinality pieces (piece, place);
  if position(decode('efbfbd', 'hex') in bytes) > 0 or convert_from(bytes, 'UTF8') is null then
    return url;
  end if;
  return case when strpos(url, '%00') = 0 then convert_from(bytes, 'UTF8') end;
exception when character_not_in_repertoire then
  return url;
end $body$;

-- The source's ID for a stored one, as the sink's settings say. The longest prefix comes first.
create or replace function ${guard}source_id(stored text) returns text language plpgsql immutable as $body$
declare
  id text collate "C" := stored;
  one text;
begin
  foreach one in array ${respellings} loop
    if one = 'part_suffix' then
      id := regexp_replace(id, '(?:_part_[0-9]+|[#:_-](?:chunk|page)[=:_-]?[0-9]+|(?<=[.][A-Za-z][A-Za-z0-9_]{0,4})(?:[#?][^/.]*|(?:[:_-]{1,2}[0-9]{1,9}){1,3}))$', '');
    elsif one = 'backslashes' then
      id := replace(id, chr(92), '/');
    elsif one = 'percent_encoding' and strpos(id, '%') > 0 then
      id := ${guard}percent_decoded(id);
    elsif one = 'nfc' then
      id := normalize(id, nfc);
    elsif one = 'nfd' then
      id := normalize(id, nfd);
    end if;
  end loop;
  if id ^@ any (${unmapped}) then
    return null;
  end if;
  foreach one in array ${prefixes} loop
    if starts_with(id, one) then
      return nullif(substr(id, length(one) + 1), '');
    end if;
  end loop;
  return null;
end $body$;
-- What this database cannot do must fail now, and not for a writer.
perform ${guard}source_id('a');

-- Null for a row that is none of the source's.
create or replace function ${guard}record_of(t anyelement) returns text language plpgsql as $body$
#variable_conflict use_variable
begin
  if ${filter} then
    return ${guard}source_id(${id});
  end if;
  return null;
exception when data_exception then
  return null;
end $body$;

create or replace function ${guard}chunk_of(t anyelement) returns bytea language plpgsql ${text_settings} as $body$
#variable_conflict use_variable
begin
  return ${guard}digest_of(${chunk});
end $body$;

-- The trial is undone at once, so that two writers of one live record never wait for each other.
create or replace function ${guard}require_known_witness(wanted bytea) returns void language plpgsql as $body$
begin
  perform ${guard}require_fresh_witness(wanted);
  raise sqlstate 'SG001';
exception when sqlstate 'SG001' then null;
end $body$;

-- Returns whether a row may become one of this record's.
create or replace function ${guard}admits(relation oid, t anyelement, row_id text, old_id text) returns boolean language plpgsql as $body$
#variable_conflict use_variable
declare
  row_digest constant bytea := ${guard}digest_of(row_id);
  row_key bytea;
  is_erased boolean;
  outcome text := 'rejected';
begin
  if not ${observe} then
    ${wait_for_delivery}
    if ${guard}keeps_snapshot() then
      perform ${guard}require_known_witness(${guard}key_of(row_digest));
    end if;
  end if;
  perform from ${guard}witness w where w.lookup = ${guard}lookup_of(row_digest);
  if not found then
    return true;
  end if;

  row_key := ${guard}key_of(row_digest);
  -- An erasure locks this table too, so it sees what is kept here, or else its witness is seen below.
  lock table ${guard}hold in row exclusive mode;
  if not ${observe} and ${guard}keeps_snapshot() then
    perform ${guard}require_known_witness(row_key);
  end if;
  select w.erased into is_erased from ${guard}witness w where w.key = row_key;
  if not found then
    return true;
  elsif is_erased then
    raise notice 'staygone: a row % rejected: its record was erased', case when ${observe} then 'would be' else 'was' end;
    return ${observe};
  end if;

  if ${holds} then
    outcome := 'held';
  end if;
  if ${holds} and not ${observe} then
    insert into ${guard}hold (digest, key, id, actor, reason, generation, cells, stored_id, chunk, taken_from)
      values (uuid_send(gen_random_uuid()), row_key, row_id, ${guard}writer(), 'unclear_intent', pg_current_xact_id()::text::bigint,
        ${guard}cells_of(relation, t), ${id}, ${guard}chunk_of(t), ${guard}key_of(${guard}digest_of(old_id)));
  else
    insert into ${guard}log (key, id, at, actor, reason, observed)
      values (row_key, row_id, now(), ${guard}writer(), 'older_than_witness', ${observe}) on conflict do nothing;
  end if;
  raise notice 'staygone: a row % %: its record was deleted', case when ${observe} then 'would be' else 'was' end, outcome
    using detail = format('Its ID is %L.', row_id);
  return ${observe};
${catch}
end $body$;

-- The trigger functions keep their plans for the session, and a plan that was made while there were few witnesses
-- must not scan them all. Hence enable_seqscan.
create or replace function ${guard}before_insert() returns trigger language plpgsql ${trigger_settings} as $body$
declare
  row_id constant text := ${guard}record_of(new);
begin
  if row_id is null then
    return new;
  end if;
  if ${is_delivery} then
    delete from ${guard}witness where key = ${guard}key_of(${guard}digest_of(row_id)) and not erased;
  elsif not ${guard}admits(tg_relid, new, row_id, null) then
    return null;
  end if;
  return new;
end $body$;

create or replace function ${guard}before_update() returns trigger language plpgsql ${trigger_settings} as $body$
declare
  row_id constant text := ${guard}record_of(new);
  old_id constant text := ${guard}record_of(old);
begin
  if row_id is null or row_id = old_id then
    return new;
  end if;
  if ${guard}admits(tg_relid, new, row_id, old_id) then
    return new;
  end if;
  return null;
end $body$;

-- A delivery deletes a record's rows, and then writes those that it still has. So the witness commits with the deletion.
create or replace function ${guard}after_delete() returns trigger language plpgsql ${trigger_settings} as $body$
begin
  if ${is_delivery} then
    insert into ${guard}witness (key, lookup)
      select ${guard}key_of(digest), ${guard}lookup_of(digest) from ${guard}digest_of(${guard}record_of(old)) digest where digest is not null
      on conflict do nothing;
  end if;
  return null;
end $body$;

-- Lifts these records' witnesses and writes their held rows, each chunk once. A row that the table refuses stays held.
create or replace function ${guard}release(wanted bytea[]) returns bigint language plpgsql
security definer set search_path = pg_catalog, pg_temp ${text_settings} as $body$
#variable_conflict use_variable
declare
  lifted bytea[];
  same_key text;
  stored_ids text[];
  present bytea[];
  h record;
  target record;
  written bigint := 0;
begin
  with gone as (delete from ${guard}witness w where w.key = any (wanted) and not w.erased returning w.key)
  select array_agg(gone.key) into lifted from gone;

  -- While the witness stood, no newer row could come. So a held row replaces the one that has its primary key.
  select string_agg(format('t.%I = pg_catalog.jsonb_extract_path_text($1, %L)::%s', a.attname, a.attname, format_type(a.atttypid, -1)), ' and ')
    into same_key from pg_index i join pg_attribute a on a.attrelid = i.indrelid and a.attnum = any ((i.indkey::int2[])[0:i.indnkeyatts - 1])
    where i.indrelid = ${table_literal}::regclass and i.indisprimary;
  for h in select k.* from ${guard}hold k where k.key = any (lifted) and same_key is not null order by k.at loop
    begin
      select * into target from ${guard}columns_of(h.cells, true);
      if ${guard}run($q$update ${table} t set ($q$ || target.names || ') = row(' || target.expressions || ') where ' || same_key
          || $q$ and ${guard}key_of(${guard}digest_of(${guard}record_of(t.*))) = any ($q$ || quote_literal(array[h.key, h.taken_from]) || '::bytea[])', h.cells) > 0 then
        delete from ${guard}hold k where k.digest = h.digest;
        written := written + 1;
      end if;
    exception when integrity_constraint_violation or data_exception or raise_exception then null;
    end;
  end loop;

  stored_ids := array(select distinct k.stored_id from ${guard}hold k where k.key = any (wanted));
  if cardinality(stored_ids) = 0 then
    return written;
  end if;
  present := array(select ${guard}chunk_of(t.*) from ${table} t where case when ${filter} then (${id}) = any (stored_ids) end);
  for h in
    select k.*, k.generation = first_value(k.generation) over (partition by k.key, k.chunk order by k.at desc) as is_latest
    from ${guard}hold k where k.key = any (wanted) order by k.at desc
  loop
    begin
      if h.is_latest and h.chunk <> all (present) then
        select * into target from ${guard}columns_of(h.cells, false);
        written := written + ${guard}run($q$insert into ${table} ($q$ || target.names || ') overriding system value values (' || target.expressions || ')', h.cells);
      end if;
    exception
      -- A newer row has its key, or its collection is gone.
      when unique_violation or foreign_key_violation then null;
      when integrity_constraint_violation or data_exception or raise_exception then continue;
    end;
    delete from ${guard}hold k where k.digest = h.digest;
  end loop;
  return written;
end $body$;

-- Triggers fire in the order of their names, and these must see the row as the table's other triggers leave it.
create or replace trigger ${trigger}before_insert before insert on ${table} for each row execute function ${guard}before_insert();
create or replace trigger ${trigger}before_update before update on ${table} for each row execute function ${guard}before_update();
if not ${holds} then
  create or replace trigger ${trigger}after_delete after delete on ${table} for each row execute function ${guard}after_delete();
end if;
