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
