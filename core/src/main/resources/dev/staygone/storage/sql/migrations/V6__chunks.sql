-- The layout that a store was last filled for. One with none gets every live record again.
alter table staygone_sink ${add_column} layout text;

-- The size and overlap of a source's chunks. It is empty for the default.
alter table staygone_source ${add_column} chunk_settings text not null default '';

-- Documents that keep the chunks of 0.1.0, because new chunks would have to be embedded.
create table if not exists staygone_old_chunks (
  source integer not null,
  key ${bytes} not null,
  primary key (source, key)
) ${clustered};

insert into staygone_old_chunks (source, key)
  select r.source, r.key
  from staygone_record r join staygone_picture p on p.slot = (cast(r.source as bigint) << 48) + r.revision
  where substr(p.body, 1, 1) = ${document_kind}
    and exists (select 1 from staygone_cache_use u where u.source = r.source and u.kind = 'vector' and u.key = r.key)
  on conflict do nothing;

-- More formats are read now. A dead letter that was discarded stays so.
update staygone_outbox set due_at = 0 where failure is not null and due_at < 9223372036854775807;
