create table tessera_store.snapshots (
  id uuid primary key,
  household_id uuid not null references tessera_store.households,
  known_at timestamptz not null,
  created_at timestamptz not null,
  as_of date not null,
  created_by text not null,
  digest bytea not null
);
create index snapshots_of_household on tessera_store.snapshots (household_id, id);
comment on table tessera_store.snapshots is
  'A question that was asked of a household. The answer is read again each time, never copied.';
comment on column tessera_store.snapshots.digest is
  'Covers the versions that were seen and their ciphertext, so no value can be guessed from it.';

create trigger append_only before update or delete or truncate on tessera_store.snapshots
for each statement execute function tessera_store.refuse();

create type tessera_core.period as (
  first_month integer,
  end_month integer,
  method text
);
comment on type tessera_core.period is
  'The months [first_month, end_month), numbered from the year 0, and how amounts become monthly.';

create type tessera_core.entry as (
  kind tessera_store.kind,
  person_id uuid,
  tile tessera_store.fact_versions,
  value jsonb,
  provenance jsonb,
  amount numeric,
  earned boolean,
  paid_on date,
  days daterange,
  first_month integer,
  end_month integer
);
comment on type tessera_core.entry is 'A version, with the run of months in which it counts for a household.';
comment on column tessera_core.entry.paid_on is 'The day of an amount that is paid once; if redacted, the earliest that it can be.';
comment on column tessera_core.entry.days is 'The part of its window in which its person is a member.';

create type tessera.month_row as (
  month date,
  changes_within boolean,
  members uuid[],
  income_total numeric,
  earned_income numeric,
  unearned_income numeric,
  expense_total numeric,
  asset_total numeric,
  incomplete boolean,
  partial jsonb,
  version_ids uuid[]
);
comment on type tessera.month_row is
  'A month of a household. A total that a redaction leaves unknown is null, and partial has the rest of it.';

create type tessera.difference_row as (
  month date,
  kind text,
  person_id uuid,
  fact_id uuid,
  amount_then numeric,
  amount_now numeric,
  difference numeric,
  version_then jsonb,
  version_now jsonb,
  causes jsonb
);
comment on type tessera.difference_row is 'A fact that counts otherwise in a month than it once did, and why.';

create type tessera.proposal_row as (
  id uuid,
  action text,
  kind text,
  fact_id uuid,
  person_id uuid,
  household_id uuid,
  valid_from date,
  valid_to date,
  value jsonb,
  redacted boolean,
  provenance jsonb,
  age_days integer,
  current jsonb
);
comment on type tessera.proposal_row is 'A proposed claim or close, beside the versions that it would supersede.';
