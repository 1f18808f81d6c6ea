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
