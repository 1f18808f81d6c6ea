-- Times are milliseconds since the epoch. A "number" comes from its source's counter, a "key" is the
-- keyed hash of a record's ID, and a "slot" is (source << 48) + number, so that logs only append.
-- Every statement can be repeated, in case the process is killed before this migration is recorded.

-- "copy" marks both sides of a move to PostgreSQL: the old one for good, the new one until it is done.
create table if not exists staygone_ledger (
  id text not null,
  key_check ${bytes} not null,
  counter bigint not null,
  signing_key_check text,
  copy text,
  moved_to text,
  checked_space text
);

-- "policy" is the config's, for applications that call the gate as a library and have no config.
create table if not exists staygone_source (
  id integer primary key,
  name text not null unique,
  pulled integer not null,
  added_at bigint not null,
  policy text,
  counter bigint not null default 0,
  live bigint not null default 0,
  latest_pass bigint not null default 0,
  change_cursor text,
  paused_for text,
  paused_at bigint,
  resumed bigint not null default 0,
  open_holds bigint not null default 0,
  hold_growth integer not null default 0,
  backwards integer not null default 0,
  last_decision ${bytes}
);

-- Narrow, and stored in key order, so that a diff is one scan. The id is null once it is erased.
create table if not exists staygone_record (
  source integer not null,
  key ${bytes} not null,
  state text not null,
  bucket integer not null,
  version ${bytes} not null,
  id text,
  generation bigint not null,
  live_since bigint not null,
  revision bigint not null,
  digest ${bytes} not null,
  readers ${bytes},
  parent ${bytes},
  orphan integer not null,
  last_event bigint not null,
  missed_in bigint not null,
  witness_generation bigint,
  witness_at bigint,
  witness_cause text,
  witness_undone integer not null,
  primary key (source, key)
) ${clustered};
create index if not exists staygone_record_to_purge
  on staygone_record (source, witness_at) where state = 'deleted';
create index if not exists staygone_record_children
  on staygone_record (source, parent, key) where parent is not null;

-- "blob" names the cache entry that holds a large document's bytes.
create table if not exists staygone_picture (
  slot ${slot} primary key,
  blob ${bytes},
  blob_bytes integer not null,
  body ${bytes} not null
);

-- Documents' bytes, parsed text and vectors. No two sources have a hash in common.
create table if not exists staygone_cache (
  source integer not null,
  hash ${bytes} not null,
  body ${bytes} not null,
  primary key (source, hash)
);

-- Which records use an entry. It goes with its last row here.
create table if not exists staygone_cache_use (
  source integer not null,
  kind text not null,
  key ${bytes} not null,
  hash ${bytes} not null,
  primary key (source, kind, key, hash)
) ${clustered};
create index if not exists staygone_cache_use_by_entry on staygone_cache_use (hash);

-- A record's events are chained through "previous", which spares every write a second index.
create table if not exists staygone_event (
  slot ${slot} primary key,
  previous bigint not null,
  at bigint not null,
  kind text not null,
  generation bigint,
  actor text not null,
  reason text,
  digest ${bytes}
);

create table if not exists staygone_rejection (
  slot ${slot} primary key,
  key ${bytes} not null,
  id text not null,
  at bigint not null,
  actor text not null,
  reason text not null,
  generation bigint,
  witness_generation bigint,
  live_generation bigint
);
create index if not exists staygone_rejection_by_record on staygone_rejection (key, slot);

create table if not exists staygone_hold (
  slot ${slot} primary key,
  key ${bytes} not null,
  deletion integer not null,
  id text not null,
  at bigint not null,
  actor text not null,
  reason text not null,
  generation bigint,
  digest ${bytes} not null,
  parent ${bytes},
  readers ${bytes},
  body ${bytes},
  unique (key, deletion)
);

create table if not exists staygone_dismissed (
  key ${bytes} not null,
  digest ${bytes} not null,
  primary key (key, digest)
) ${clustered};

-- IDs that must be asked about again, which lets a cursor move on without losing them.
create table if not exists staygone_question (
  source integer not null,
  key ${bytes} not null,
  id text not null,
  bucket integer not null,
  number bigint not null,
  why text not null,
  detail text not null,
  attempts integer not null,
  since bigint not null,
  skipped integer not null,
  primary key (source, key)
) ${clustered};

-- Bucket 0 is the whole of a source that has no buckets. A record in it has not been placed.
create table if not exists staygone_bucket (
  source integer not null,
  id integer not null,
  name text not null,
  -- The last complete pass.
  pass_number bigint,
  pass_started bigint,
  pass_as_of bigint,
  -- The latest pass, until it completes.
  open_number bigint,
  open_started bigint,
  resume_bytes bigint,
  resume_at text,
  listed integer not null default 0,
  halt bigint,
  -- Set when a pass is called for ahead of its turn, until one begins.
  owed bigint,
  primary key (source, id)
);

-- How each pass ended, and what it proves once its deletions are delivered.
create table if not exists staygone_pass (
  slot ${slot} primary key,
  started bigint not null,
  ended bigint not null,
  ending text not null,
  buckets integer not null,
  whole integer not null,
  listed bigint not null,
  candidates bigint not null,
  cap bigint not null,
  deleted bigint not null,
  pages bigint not null,
  listing_millis bigint not null,
  proves bigint,
  delivered bigint
);

-- When each range of keys was last probed in rotation.
create table if not exists staygone_slice (
  source integer not null,
  id integer not null,
  started bigint not null,
  primary key (source, id)
);

-- Where a source's feed stands. "gap" is the number at which it last left something untold.
create table if not exists staygone_feed (
  source integer primary key,
  feed_position text,
  refused integer not null default 0,
  gap bigint not null default 0,
  trusted integer not null default 0,
  distrusted bigint not null default 0,
  drained_at bigint,
  expiries bigint not null default 0,
  rolled_back bigint not null default 0,
  missed bigint not null default 0,
  missed_at bigint
);

-- Deletions that were found some other way, and that the feed may yet report.
create table if not exists staygone_unreported (
  source integer not null,
  key ${bytes} not null,
  number bigint not null,
  primary key (source, key)
) ${clustered};

-- The folders above each record, by keyed hash.
create table if not exists staygone_member (
  source integer not null,
  key ${bytes} not null,
  container ${bytes} not null,
  primary key (source, key, container)
) ${clustered};
create index if not exists staygone_member_by_container on staygone_member (source, container, key);

-- The number at which the feed last named each folder.
create table if not exists staygone_container (
  source integer not null,
  key ${bytes} not null,
  number bigint not null,
  primary key (source, key)
) ${clustered};

-- How long deletions waited for a sink or, where there is none, for a person.
create table if not exists staygone_wait (
  slot ${slot} primary key,
  since bigint not null,
  ended bigint not null,
  sink text
);

-- The answer to a batch that came with an idempotency key. It names the rejected and held IDs.
create table if not exists staygone_request (
  source integer not null,
  key ${bytes} not null,
  digest ${bytes} not null,
  at bigint not null,
  answer ${bytes} not null,
  primary key (source, key)
);
create index if not exists staygone_request_by_age on staygone_request (source, at);

-- Deletions that count against the allowance.
create table if not exists staygone_spending (
  slot ${slot} primary key,
  at bigint not null,
  deletions bigint not null
);

create table if not exists staygone_halt (
  source integer not null,
  number bigint not null,
  raised_at bigint not null,
  fingerprint ${bytes} not null,
  cause text not null,
  candidates bigint not null,
  cap bigint not null,
  live bigint not null,
  present integer not null,
  gone integer not null,
  unknown integer not null,
  waives_canaries integer not null,
  pass_number bigint,
  pass_started bigint,
  pass_as_of bigint,
  proves bigint,
  rest_done integer not null,
  primary key (source, number)
);

create table if not exists staygone_candidate (
  halt bigint not null,
  key ${bytes} not null,
  probed text,
  primary key (halt, key)
) ${clustered};

create table if not exists staygone_sink (
  id integer primary key,
  name text not null unique,
  retired integer not null default 0,
  store text,
  space text
);

-- A row stays until its record's state is acknowledged. One with a failure is a dead letter.
create table if not exists staygone_outbox (
  sink integer not null,
  source integer not null,
  key ${bytes} not null,
  fence bigint not null,
  urgent integer not null,
  queued_at bigint not null,
  attempts integer not null default 0,
  due_at bigint not null default 0,
  failure text,
  primary key (sink, source, key)
) ${clustered};
create index if not exists staygone_outbox_urgent
  on staygone_outbox (sink, source, key) where urgent = 1;

-- The latest audit of each of our own sinks.
create table if not exists staygone_audit (
  source integer not null,
  sink integer not null,
  at bigint not null,
  ghosts bigint not null,
  missing bigint not null,
  outdated bigint not null,
  repaired integer not null,
  primary key (source, sink)
);

create table if not exists staygone_alert (
  number bigint primary key,
  kind text not null,
  subject text not null,
  scope text not null,
  summary text not null,
  next_step text not null,
  raised_at bigint not null,
  resolved_at bigint,
  closed integer not null default 0
);
create index if not exists staygone_alert_open on staygone_alert (number) where closed = 0;

create table if not exists staygone_page (
  alert bigint not null,
  pager text not null,
  sent integer not null,
  sent_at bigint not null,
  resolved integer not null,
  primary key (alert, pager)
);

-- It outlives an erasure, so it names records by key. Each link covers the one before it, and the
-- reason through its digest, so that a reason can be erased.
create table if not exists staygone_decision (
  slot ${slot} primary key,
  at bigint not null,
  operator text not null,
  action text not null,
  subject text not null,
  key ${bytes},
  reason text,
  reason_digest ${bytes} not null,
  link ${bytes} not null
);
create index if not exists staygone_decision_reasons on staygone_decision (key) where reason is not null;

-- What the journal's files are copied from.
create table if not exists staygone_journal (
  slot ${slot} primary key,
  kind text not null,
  key ${bytes} not null,
  generation bigint not null,
  cause text,
  at bigint not null
);

create table if not exists staygone_erasure (
  id text primary key,
  requested_at bigint not null,
  operator text not null,
  reference text,
  basis text not null,
  completed_at bigint
);
create index if not exists staygone_erasure_pending on staygone_erasure (requested_at) where completed_at is null;

-- The sources of a request, each with its entry in the decision log.
create table if not exists staygone_erasure_source (
  erasure text not null,
  source integer not null,
  link ${bytes} not null,
  primary key (erasure, source)
);

create table if not exists staygone_erased (
  source integer not null,
  key ${bytes} not null,
  erasure text not null,
  held integer not null,
  primary key (source, key, erasure)
) ${clustered};
create index if not exists staygone_erased_by_request on staygone_erased (erasure);

create table if not exists staygone_read_back (
  erasure text not null,
  copy text not null,
  state text not null,
  at bigint not null,
  verified text not null,
  not_verified text not null,
  primary key (erasure, copy)
);

-- The pass whose listing workers are sharing, and what they have listed so far.
create table if not exists staygone_listing (
  source integer primary key,
  pass bigint not null
);

create table if not exists staygone_listed (
  source integer not null,
  key ${bytes} not null,
  bucket integer not null,
  version ${bytes} not null,
  id text not null,
  primary key (source, key)
) ${clustered};

-- Each source's rate limit across workers, in microseconds of the database's clock.
create table if not exists staygone_pace (
  name text primary key,
  next_turn bigint not null,
  held_until bigint not null
);
