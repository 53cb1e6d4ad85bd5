create table tessera_store.holds (
  id uuid primary key,
  subject_id uuid not null generated always as (coalesce(person_id, household_id)) stored,
  person_id uuid references tessera_store.persons,
  household_id uuid references tessera_store.households,
  placed_at timestamptz not null,
  released_at timestamptz,
  reason text not null,
  placed_by text not null,
  released_by text,
  constraint one_subject check (num_nonnulls(person_id, household_id) = 1),
  constraint released_by_someone check ((released_at is null) = (released_by is null))
);
create index holds_of_subject on tessera_store.holds (subject_id);
create index holds_of_person on tessera_store.holds (person_id) where person_id is not null;
create index holds_of_household on tessera_store.holds (household_id) where household_id is not null;
create index holds_in_force on tessera_store.holds (id) where released_at is null;
comment on table tessera_store.holds is 'Until it is released, a hold stops every erasure of what it covers.';

create trigger append_only
before update of id, person_id, household_id, placed_at, reason, placed_by or delete or truncate
on tessera_store.holds
for each statement execute function tessera_store.refuse();

create trigger released_once after update on tessera_store.holds
for each row when (old.released_at is not null) execute function tessera_store.refuse();

create table tessera_store.tombstones (
  hash bytea primary key
);
comment on table tessera_store.tombstones is
  'Keyed hashes of the external ids of what was redacted, tied to no record, so that no import brings it back.';

create trigger append_only before update or delete or truncate on tessera_store.tombstones
for each statement execute function tessera_store.refuse();

create table tessera_store.redacted_payments (
  change_id uuid primary key,
  days daterange not null
);
comment on table tessera_store.redacted_payments is
  'The month of each shredded claim of an amount paid once, so that its total is known to be incomplete.';
comment on column tessera_store.redacted_payments.days is
  'The whole month, or its part within the window of the claim when the payment fell there. Every day, for a damaged claim.';

create trigger append_only before update or delete or truncate on tessera_store.redacted_payments
for each statement execute function tessera_store.refuse();
