-- "name" stays the one that keys are hashed under. A source that was renamed also has "current_name".
alter table staygone_source ${add_column} current_name text;
-- The keyed hash of the location and the mapping that its records were fetched under.
alter table staygone_source ${add_column} settings ${bytes};
alter table staygone_source ${add_column} left_at bigint;

-- The latest time that was seen, and when and at which number the clock last stepped back.
alter table staygone_source ${add_column} seen_at bigint;
alter table staygone_source ${add_column} clock_tolerance bigint not null default 864000;
alter table staygone_source ${add_column} stepped_at bigint;
alter table staygone_source ${add_column} stepped bigint not null default 0;

-- How long its last config kept pictures, when purging last ran, and the last gap in that clock.
alter table staygone_source ${add_column} purge_after bigint;
alter table staygone_source ${add_column} purged_at bigint;
alter table staygone_source ${add_column} gap_from bigint;
alter table staygone_source ${add_column} gap_to bigint;

-- The last export that was read, when it was first seen, and an older one that has taken its place.
alter table staygone_source ${add_column} export_time bigint;
alter table staygone_source ${add_column} export_seen bigint;
alter table staygone_source ${add_column} export_older bigint;

update staygone_source set (export_time, export_seen) = (
  select pass_as_of, pass_started from staygone_bucket b
  where b.source = staygone_source.id and b.id = 0 and pass_as_of < pass_started)
  where export_time is null;

-- Every name that a source was given later.
create table if not exists staygone_source_name (
  name text primary key,
  source integer not null
);

-- The keyed hash of everything that a source has pointed at.
create table if not exists staygone_source_location (
  location ${bytes} not null,
  source integer not null,
  primary key (location, source)
);

-- The window that was published from each time on. It is null once a source is retired.
create table if not exists staygone_window (
  slot ${slot} primary key,
  since bigint not null,
  millis bigint,
  rotates integer not null
);

-- The most readers that a pushed record may have, until a write past this generation is applied.
create table if not exists staygone_narrowing (
  source integer not null,
  key ${bytes} not null,
  generation bigint not null,
  readers ${bytes} not null,
  primary key (source, key)
) ${clustered};

-- A slice whose turn is under way.
create table if not exists staygone_rotation (
  source integer primary key,
  slice integer not null,
  started bigint not null,
  reached ${bytes} not null
);

-- When the record first had a change of this kind held. "at" is the time of the one that is kept.
alter table staygone_hold ${add_column} since bigint;
update staygone_hold set since = at where since is null;

alter table staygone_wait ${add_column} cause text;
update staygone_wait set cause = case when sink is null then 'held_deletion' else 'undelivered' end
  where cause is null;

-- The number at which the feed last lost its position.
alter table staygone_feed ${add_column} expired bigint not null default 0;

alter table staygone_halt ${add_column} export_time bigint;
alter table staygone_halt ${add_column} last_export_time bigint;

-- "Gone" about a record that never was live is no deletion.
update staygone_record set witness_cause = 'never_live', state = 'purged'
  where state in ('deleted', 'purged') and live_since = 0 and id is not null
    and witness_cause in ('source', 'access_lost')
    and source in (select id from staygone_source where pulled = 1);

-- A pushed record's readers are no wider than those of a write that is held.
insert into staygone_narrowing (source, key, generation, readers)
  select r.source, r.key, coalesce(h.generation, r.generation), h.readers
  from staygone_hold h join staygone_record r on r.source = h.slot >> 48 and r.key = h.key
  where h.readers is not null and r.source in (select id from staygone_source where pulled = 0)
  on conflict do nothing;

-- The database's time at the last turn. An earlier time now shows that its clock has stepped back.
alter table staygone_pace ${add_column} seen bigint not null default 0;
-- A row is one store. "location" is the keyed hash of what its sink points at, and "address" says
-- that in words. "guessed" marks an older row that was matched by its name alone.
alter table staygone_sink ${add_column} location ${bytes};
alter table staygone_sink ${add_column} address text;
alter table staygone_sink ${add_column} guessed integer not null default 0;
alter table staygone_sink ${add_column} left_at bigint;
alter table staygone_sink ${add_column} created_at bigint;

-- The last batch that was sent and that landed, and whether the store was found ahead of them.
alter table staygone_sink ${add_column} sent bigint not null default 0;
alter table staygone_sink ${add_column} landed bigint not null default 0;
alter table staygone_sink ${add_column} ahead integer not null default 0;

-- A source's counter at its last batch for a store, and at a recovery that the store has not seen.
create table if not exists staygone_sent (
  sink integer not null,
  source integer not null,
  counter bigint not null,
  recovered bigint,
  primary key (sink, source)
);
insert into staygone_sent (sink, source, counter)
  select k.id, s.id, s.counter from staygone_sink k, staygone_source s where true
  on conflict do nothing;

-- "demanded" is the number at which an audit was called for ahead of its turn.
alter table staygone_audit ${add_column} clean_at bigint;
alter table staygone_audit ${add_column} demanded bigint not null default 0;
alter table staygone_audit ${add_column} exposed integer not null default 0;
alter table staygone_audit ${add_column} failure text;
update staygone_audit set clean_at = at where at > 0 and ghosts + outdated = 0;
update staygone_audit set demanded = 1 where at = 0 or ghosts + missing + outdated > 0;

-- Since when the store may have had text that an edit replaced.
alter table staygone_outbox ${add_column} stale_since bigint;
create index if not exists staygone_outbox_stale
  on staygone_outbox (sink, source, stale_since) where stale_since is not null;
update staygone_outbox set stale_since = queued_at
  where urgent = 0 and failure is null and exists (
    select 1 from staygone_record r
    where r.source = staygone_outbox.source and r.key = staygone_outbox.key
      and r.revision = staygone_outbox.fence and r.live_since < r.revision);

-- Whether a source whose records should name their readers has shown one that does.
alter table staygone_source ${add_column} names_readers integer not null default 0;
