-- Rows that one write makes together have no foreign keys among them: nothing is ever deleted,
-- and verifying the ledger checks them. The keys to persons and households are real.

create type tessera_store.kind as enum (
  'person', 'household', 'household_member', 'income', 'asset', 'expense', 'address'
);
create type tessera_store.action as enum ('claim', 'close', 'reject', 'undo', 'redact');
create type tessera_store.status as enum ('accepted_verified', 'accepted_unverified', 'proposed');
create type tessera_store.author_type as enum ('worker', 'applicant', 'system');

create table tessera_store.persons (
  id uuid primary key,
  created_at timestamptz not null,
  active boolean not null default true,
  origin text
);
comment on table tessera_store.persons is
  'Names and the like are the fact of kind person with the same id. Only erasure clears active.';

create table tessera_store.households (
  id uuid primary key,
  created_at timestamptz not null,
  active boolean not null default true,
  origin text
);
comment on table tessera_store.households is
  'Its details are the fact of kind household with the same id. Only erasure clears active.';

create sequence tessera_store.timelines as bigint cache 32;

create table tessera_store.facts (
  id uuid primary key,
  timeline bigint not null,
  kind tessera_store.kind not null,
  person_id uuid references tessera_store.persons,
  household_id uuid references tessera_store.households
);
create index facts_of_person on tessera_store.facts (person_id, kind);
create index facts_of_household on tessera_store.facts (household_id, kind)
where household_id is not null;
comment on table tessera_store.facts is 'What stays the same about a fact through every correction.';
comment on column tessera_store.facts.timeline is
  'Current versions of one timeline never overlap. Memberships of one person in one household share one.';

create table tessera_store.redaction_keys (
  fact_id uuid primary key,
  shredded_at timestamptz,
  generation integer,
  wrapped bytea,
  constraint live_or_shredded check (
    num_nulls(generation, wrapped) = case when shredded_at is null then 0 else 2 end
  )
);
comment on table tessera_store.redaction_keys is
  'The data key of each fact, wrapped by that generation of master key. Shredding empties it.';

create table tessera_store.changes (
  id uuid primary key,
  fact_id uuid not null,
  recorded_at timestamptz not null,
  action tessera_store.action not null,
  status tessera_store.status not null,
  author_type tessera_store.author_type not null,
  valid_from date,
  valid_to date,
  reported_on date,
  reconstructed_at timestamptz,
  begins_fact boolean not null,
  author_household_id uuid,
  for_person_id uuid,
  refers_to uuid,
  author_sub text,
  caller text not null,
  login text not null,
  source text,
  origin text,
  reason text,
  sealed bytea
);
create unique index changes_of_fact on tessera_store.changes (fact_id, recorded_at);
create index changes_naming_person on tessera_store.changes (for_person_id)
where for_person_id is not null;
create unique index changes_answered_once on tessera_store.changes (refers_to)
where refers_to is not null;
comment on table tessera_store.changes is 'One row for each write, in the end the only truth.';
comment on column tessera_store.changes.id is
  'A UUIDv7 of recorded_at, which no two changes share: the order of ids is the order of time.';
comment on column tessera_store.changes.valid_from is
  'Null when the change leaves the timeline as it is.';
comment on column tessera_store.changes.reconstructed_at is
  'When a legacy system recorded it. Shown, but never used to answer a known_at.';
comment on column tessera_store.changes.refers_to is
  'The proposal that this change decides, or the change that it undoes.';
comment on column tessera_store.changes.caller is 'Who called, whoever was named as the author.';
comment on column tessera_store.changes.login is 'The database login that the call came through.';
comment on column tessera_store.changes.sealed is
  'The value and all free text, padded and encrypted with the data key of the fact.';

create table tessera_store.fact_versions (
  fact_id uuid not null,
  id uuid not null,
  stated_by uuid not null,
  timeline bigint not null,
  recorded_at timestamptz not null,
  superseded_at timestamptz not null default 'infinity',
  valid_from date not null,
  valid_to date,
  -- One range of this key holds all that was current at a moment, however long the history before it.
  primary key (fact_id, superseded_at, valid_from),
  constraint window_not_empty check (valid_to > valid_from),
  -- No query repeats this predicate, so the planner never prefers this index to the key.
  constraint current_versions_never_overlap
  exclude using gist (timeline with =, daterange(valid_from, valid_to) with &&)
  where (not isfinite(superseded_at))
);
comment on table tessera_store.fact_versions is
  'The tiles: valid over [valid_from, valid_to), known over [recorded_at, superseded_at).';
comment on column tessera_store.fact_versions.stated_by is
  'The change that holds the value. A remnant keeps that of the version it was cut from.';
comment on column tessera_store.fact_versions.recorded_at is
  'With fact_id, names the change that wrote this tile.';
comment on column tessera_store.fact_versions.superseded_at is
  'With fact_id, names the change that replaced this tile; infinity while it is current.';

create table tessera_store.pending_proposals (
  change_id uuid primary key,
  fact_id uuid not null
);
create index pending_proposals_of_fact on tessera_store.pending_proposals (fact_id);
comment on table tessera_store.pending_proposals is
  'The proposed changes that no later change has decided.';

create table tessera_store.search_hashes (
  fact_id uuid not null,
  term text not null,
  hash bytea not null,
  primary key (fact_id, term)
);
create index search_hashes_by_hash on tessera_store.search_hashes (hash);
create unique index external_ids_are_unique on tessera_store.search_hashes (hash)
where term = 'external_id';
comment on table tessera_store.search_hashes is
  'Keyed hashes of what a person or household can be found by. Shredding removes them.';

create table tessera_store.idempotency_keys (
  key_digest bytea primary key,
  target_digest bytea not null,
  body_digest bytea,
  result uuid[] not null
);
comment on table tessera_store.idempotency_keys is
  'What each keyed request made. Replies are rendered again, never stored.';
