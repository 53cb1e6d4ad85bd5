create table tessera_store.access_log (
  id uuid primary key,
  recorded_at timestamptz not null,
  resource_id uuid,
  person_id uuid generated always as (case when resource = 'person' then resource_id end) stored,
  household_id uuid generated always as (case when resource = 'household' then resource_id end) stored,
  action text not null,
  resource text not null,
  user_role tessera_store.author_type not null,
  caller text not null,
  login text not null,
  detail jsonb not null
);
create index access_log_of_resource on tessera_store.access_log (resource_id, id)
where resource_id is not null;
create index access_log_of_person on tessera_store.access_log (person_id) where person_id is not null;
create index access_log_of_household on tessera_store.access_log (household_id) where household_id is not null;
comment on table tessera_store.access_log is
  'What an auditor must see although it changed no fact, such as a search, an export or a hold.';
comment on column tessera_store.access_log.detail is 'Ids, codes and counts, never a value.';

create trigger append_only before update or delete or truncate on tessera_store.access_log
for each statement execute function tessera_store.refuse();

create table tessera_store.subscriptions (
  name text primary key,
  event_types text[],
  position bigint not null default 0,
  advanced_at timestamptz,
  leased_to uuid,
  leased_pid integer,
  leased_until timestamptz,
  leased_for text,
  failing_since timestamptz,
  failure text
) with (fillfactor = 10);
comment on table tessera_store.subscriptions is
  'How far each relay has delivered the feed. Destinations and their secrets are never stored.';
comment on column tessera_store.subscriptions.event_types is 'The types that it wants; null for all.';
comment on column tessera_store.subscriptions.position is 'Every wanted event up to here has been delivered.';
comment on column tessera_store.subscriptions.leased_to is
  'The relay that delivers until leased_until, or until its backend leased_pid ends. Others stand by.';
comment on column tessera_store.subscriptions.leased_for is 'A digest of that relay''s destination.';

create type tessera.history_row as (
  id uuid,
  position bigint,
  recorded_at timestamptz,
  summary text,
  event_type text,
  action text,
  kind text,
  fact_id uuid,
  person_id uuid,
  household_id uuid,
  valid_from date,
  valid_to date,
  before jsonb,
  after jsonb,
  restored jsonb,
  redacted boolean,
  author jsonb,
  caller text,
  status text,
  source text,
  origin text,
  reason text,
  reported_on date,
  note text,
  evidence_ref text,
  refers_to uuid,
  reconstructed_at timestamptz
);
comment on type tessera.history_row is 'One change: who, when and why, with what stood before and after.';
