-- A fix that removed rows from someone else's store. Source 0 stands for one that was in no config.
create table if not exists staygone_fix (
  id text primary key,
  number bigint not null,
  source integer not null,
  at bigint not null,
  expires bigint not null,
  location ${bytes} not null,
  address text,
  undone integer not null default 0
);

-- The rows that it removed. Under source 0 the key only groups a record's rows.
create table if not exists staygone_saved_row (
  fix text not null,
  number bigint not null,
  source integer not null,
  key ${bytes} not null,
  id text not null,
  chunk ${bytes} not null,
  row_key ${bytes} not null,
  body ${bytes} not null,
  primary key (fix, number)
);
create index if not exists staygone_saved_row_by_record on staygone_saved_row (source, key);

-- The latest audits of each such store.
create table if not exists staygone_foreign_audit (
  source integer not null,
  store integer not null,
  number bigint not null,
  at bigint not null,
  ending text not null,
  compared integer not null,
  records bigint not null,
  ghosts bigint not null,
  stale bigint not null,
  missing bigint not null,
  duplicated bigint not null,
  unsure bigint not null,
  removed bigint not null,
  primary key (source, store, number)
);

-- What the runs over a store with managed: deletions have proven.
create table if not exists staygone_adopted (
  source integer not null,
  store integer not null,
  adopted_at bigint not null,
  left_at bigint,
  ran_at bigint,
  counter bigint not null default 0,
  cleaned_at bigint,
  checked bigint,
  proven bigint,
  failure text,
  next_step text,
  halted integer not null default 0,
  primary key (source, store)
);

-- Records whose rows in an adopted store look wrong, and may not be removed yet.
create table if not exists staygone_delayed (
  source integer not null,
  key ${bytes} not null,
  store integer not null,
  digest ${bytes} not null,
  since bigint not null,
  proven bigint,
  waiting integer not null,
  primary key (source, key, store)
) ${clustered};

-- Whether the last config that had the store gave it managed: deletions.
alter table staygone_foreign ${add_column} adopted integer not null default 0;

-- Each adopted store has an allowance of its own. Store 0 stands for the ledger.
alter table staygone_spending ${add_column} store integer not null default 0;

-- For an erased file in a subfolder, the key that its bare name would have as an ID.
create table if not exists staygone_erased_name (
  source integer not null,
  key ${bytes} not null,
  name ${bytes} not null,
  primary key (source, key)
) ${clustered};
