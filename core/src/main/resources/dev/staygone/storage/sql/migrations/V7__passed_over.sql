-- What each bucket's last listing left out. Names can be personal data, so only counts are kept.
create table if not exists staygone_skipped (
  source integer not null,
  bucket integer not null,
  reason text not null,
  entries bigint not null,
  primary key (source, bucket, reason)
);

-- The documents that gave no text. A row counts only while its record is live at that revision.
create table if not exists staygone_no_text (
  source integer not null,
  key ${bytes} not null,
  revision bigint not null,
  primary key (source, key)
) ${clustered};
