-- How each copy was checked. Earlier read-backs claim no more than a query.
alter table staygone_read_back ${add_column} checked text;
update staygone_read_back set checked = case state when 'clean' then 'query' when 'retired' then 'word' else 'none' end
  where checked is null;
alter table staygone_read_back ${add_column} wal_position text;
alter table staygone_read_back ${add_column} expires bigint;

-- Whether a complete request's receipt has been written to its file.
alter table staygone_erasure ${add_column} filed integer not null default 0;
create index if not exists staygone_erasure_unfiled on staygone_erasure (id) where filed = 0;

-- The registry of backups, with each entry as the journal has it. A backup's own file has its mark.
create table if not exists staygone_backup (
  id text primary key,
  revision bigint not null,
  entry text not null
);
alter table staygone_ledger ${add_column} backup_mark text;

-- The stores of sinks with managed: false, under the name of the sink that last pointed at each.
create table if not exists staygone_foreign (
  id integer primary key,
  name text not null,
  location ${bytes} not null,
  address text,
  answered integer not null default 0,
  failed integer not null default 0,
  owes_rewrite integer not null default 0,
  retired integer not null default 0
);

-- How many purges there were, how many of them have left the local files, and the last try at that.
alter table staygone_source ${add_column} purges bigint not null default 0;
alter table staygone_source ${add_column} scrubbed bigint not null default 0;
alter table staygone_source ${add_column} scrubbed_at bigint not null default 0;
alter table staygone_source ${add_column} scrub_millis bigint not null default 0;
update staygone_source set purges = 1
  where purges = 0 and exists (select 1 from staygone_record r where r.source = staygone_source.id and r.state = 'purged');

-- The config's, for the library's gate and for a source that has left the config.
alter table staygone_source ${add_column} subject_field text;

-- The keyed hashes of the data subjects of records whose fields the ledger does not have.
create table if not exists staygone_subject (
  source integer not null,
  key ${bytes} not null,
  kind text not null,
  subject ${bytes} not null,
  primary key (source, key, kind, subject)
) ${clustered};

-- Source 0 stands for every source, also those that are added later.
create table if not exists staygone_erased_subject (
  subject ${bytes} not null,
  source integer not null,
  primary key (subject, source)
);

-- The keyed hash of the setting from which a source takes its IDs at that location.
alter table staygone_source_location ${add_column} naming ${bytes};

-- The erasure window that a request was made under.
alter table staygone_erasure ${add_column} window_millis bigint;

-- The sources that a request did not search, or not whole. Earlier requests did not keep the cause.
create table if not exists staygone_unsearched (
  erasure text not null,
  source integer not null,
  why text not null,
  records bigint,
  primary key (erasure, source, why)
);
insert into staygone_unsearched (erasure, source, why)
  select e.id, s.id, 'not_recorded' from staygone_erasure e, staygone_source s
  where e.basis = 'subject' and e.window_millis is null and s.added_at <= e.requested_at
    and not exists (select 1 from staygone_erasure_source n where n.erasure = e.id and n.source = s.id)
  on conflict do nothing;

-- Requests that are complete by now reached fewer copies, and their reports must say so.
insert into staygone_read_back (erasure, copy, state, checked, at, verified, not_verified)
  select id, 'backups and earlier stores', 'not_covered', 'none', completed_at, 'Nothing.',
    'This request ended before erasures reached backups, the stores that a sink pointed at earlier, or the files of PostgreSQL and OpenSearch. To reach them, erase the records again.'
  from staygone_erasure where completed_at is not null and window_millis is null
  on conflict do nothing;
