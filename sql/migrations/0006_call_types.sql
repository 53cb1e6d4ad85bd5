create type tessera_core.caller as (
  sub text,
  roles text[],
  household_id uuid,
  machine boolean,
  exact_audience boolean
);
comment on type tessera_core.caller is 'Who is calling, as the credential says.';

create type tessera_core.context as (
  sub text,
  roles text[],
  confined_to uuid,
  master_keys text[],
  hash_key bytea,
  hash_key_generation integer,
  time_zone text,
  holds_store boolean,
  codes jsonb
);
comment on type tessera_core.context is 'An allowed call: its caller, its keys and the settings.';
comment on column tessera_core.context.confined_to is
  'The household of a caller who is allowed only as its applicant.';
comment on column tessera_core.context.master_keys is 'By generation; the last is current.';
comment on column tessera_core.context.holds_store is
  'Every other writer is locked out, so subjects need no lock.';

create type tessera_core.write as (
  item integer,
  action tessera_store.action,
  kind tessera_store.kind,
  fact_id uuid,
  begins_fact boolean,
  person_id uuid,
  household_id uuid,
  for_person_id uuid,
  valid_from date,
  valid_to date,
  expected_version uuid,
  status tessera_store.status,
  yields boolean,
  author_type tessera_store.author_type,
  author_household_id uuid,
  refers_to uuid,
  reported_on date,
  reconstructed_at timestamptz,
  author_sub text,
  source text,
  origin text,
  reason text,
  content jsonb
);
comment on type tessera_core.write is 'A validated change that has yet to be recorded.';
comment on column tessera_core.write.item is 'Its index in a batch, for errors.';
comment on column tessera_core.write.yields is 'It becomes a proposal where it meets a verified window.';
comment on column tessera_core.write.content is 'What is sealed: value, note, evidence_ref, proposed_value.';

create type tessera_core.attempt as (
  key_digest bytea,
  target_digest bytea,
  body text
);
comment on type tessera_core.attempt is 'A request that carries an idempotency key.';

create type tessera_core.provenance as (
  change_id uuid,
  author jsonb,
  source text,
  status tessera_store.status,
  origin text,
  recorded_at text,
  reconstructed boolean,
  reason text,
  reported_on date,
  note text,
  evidence_ref text,
  proposed_value jsonb
);
comment on type tessera_core.provenance is 'Who said so. A row becomes JSON faster than a list of pairs does.';

create type tessera_core.version as (
  kind text,
  fact_id uuid,
  version_id uuid,
  valid_from date,
  valid_to date,
  value jsonb,
  redacted boolean,
  provenance json
);
comment on type tessera_core.version is 'A version_row on its way into a reply, which is built as json.';

create type tessera.version_row as (
  kind text,
  fact_id uuid,
  version_id uuid,
  valid_from date,
  valid_to date,
  value jsonb,
  redacted boolean,
  provenance jsonb
);
comment on type tessera.version_row is 'What a fact was over one window, and who said so.';

create type tessera.member_row as (
  fact_id uuid,
  version_id uuid,
  person_id uuid,
  relationship text,
  participation text,
  custody_share jsonb,
  valid_from date,
  valid_to date,
  redacted boolean,
  provenance jsonb
);
comment on type tessera.member_row is 'A membership of a household.';

create type tessera.person_row as (
  id uuid,
  first_name text,
  last_name text,
  date_of_birth date,
  ssn_last4 text,
  external_id text,
  origin text,
  active boolean,
  redacted boolean,
  household_id uuid,
  household_ids uuid[]
);
comment on type tessera.person_row is 'A person, with the households that they belong to on a date.';
