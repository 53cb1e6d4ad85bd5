create type tessera_store.finalization_state as enum ('pending', 'completed', 'cancelled');

create table tessera_store.finalizations (
  id uuid primary key,
  household_id uuid references tessera_store.households,
  created_at timestamptz not null,
  settled_at timestamptz,
  state tessera_store.finalization_state not null,
  body_digest bytea,
  constraint settled_unless_pending check ((state = 'pending') = (settled_at is null)),
  constraint empty_only_when_cancelled check (household_id is not null or state = 'cancelled')
);
create index finalizations_by_state on tessera_store.finalizations (state, id);
create index finalizations_of_household on tessera_store.finalizations (household_id);
comment on table tessera_store.finalizations is
  'One row for each saga. One with no household was cancelled before it arrived, and refuses a late arrival.';
comment on column tessera_store.finalizations.body_digest is
  'Keyed by the data keys of all that it wrote, so no guess can be tested against it after a shred.';

create trigger append_only
before update of id, household_id, created_at, body_digest or delete or truncate on tessera_store.finalizations
for each statement execute function tessera_store.refuse();

create trigger settled_once after update on tessera_store.finalizations
for each row when (old.state <> 'pending') execute function tessera_store.refuse();

create table tessera_store.finalize_receipts (
  fact_id uuid primary key,
  finalization_id uuid not null,
  change_id uuid not null,
  path text not null
);
create index receipts_of_finalization on tessera_store.finalize_receipts (finalization_id, change_id);
comment on table tessera_store.finalize_receipts is
  'Each person, household and fact that a finalization began, with its place in the request.';

create trigger append_only before update or delete or truncate on tessera_store.finalize_receipts
for each statement execute function tessera_store.refuse();
