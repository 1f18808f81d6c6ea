-- A guard that is expected in a user's database. The sink is empty for one on the source's own table.
create table if not exists staygone_guard (
  source integer not null,
  sink text not null,
  location ${bytes} not null,
  home_schema text not null,
  name_prefix text not null,
  observes integer not null,
  checked_at bigint not null,
  fault text,
  next_step text,
  last_batch ${bytes},
  primary key (source, sink)
);

-- What a guard needs to recognize an erased ID: a hash of it and of its lower case, encrypted with the hash key.
create table if not exists staygone_erased_digest (
  source integer not null,
  key ${bytes} not null,
  digest ${bytes} not null,
  folded_digest ${bytes} not null,
  primary key (source, key)
) ${clustered};

-- A copy of a row that a guard holds.
alter table staygone_hold ${add_column} guarded integer not null default 0;

-- A write that an observing guard would have refused.
alter table staygone_rejection ${add_column} observed integer not null default 0;
