create table tessera_store.mass_changes (
  name text primary key,
  request_digest bytea not null,
  started_at timestamptz not null,
  finished_at timestamptz,
  last_fact_id uuid,
  changed bigint not null default 0,
  proposed bigint not null default 0,
  already_stated bigint not null default 0
);
comment on table tessera_store.mass_changes is 'How far each mass change has come. It commits with each chunk.';

create table tessera_store.imported_rows (
  fact_id uuid not null,
  change_id uuid not null,
  valid_from date not null,
  valid_to date,
  overtaken boolean not null default false,
  subject_hash bytea,
  primary key (fact_id, valid_from)
);
create index imported_subjects on tessera_store.imported_rows (subject_hash) where subject_hash is not null;
comment on table tessera_store.imported_rows is
  'What was last imported for each row: its window, and the change that holds its value.';
comment on column tessera_store.imported_rows.overtaken is
  'Another row has since been imported over its first day, so it no longer stands.';
comment on column tessera_store.imported_rows.subject_hash is
  'The keyed hash of the external id that files know a person or household by, even once that is corrected.';

-- An import is one transaction, and empties these three before it commits. So it sees only its own rows.

create unlogged table tessera_store.open_imports (
  kind tessera_store.kind not null,
  origin text not null,
  dry_run boolean not null,
  reviewed boolean not null default false,
  loading boolean not null default false,
  counts jsonb not null default '{}'
);
comment on table tessera_store.open_imports is 'The import that this transaction has begun, and how far it is.';

create unlogged table tessera_store.staged_chunks (
  first_line integer not null,
  last_line integer not null,
  sealed bytea not null
);
alter table tessera_store.staged_chunks alter sealed set storage external;
create index staged_chunks_in_order on tessera_store.staged_chunks (first_line);
comment on table tessera_store.staged_chunks is
  'Validated writes, sealed with a key that lasts only as long as the transaction.';

create unlogged table tessera_store.staged_rows (
  line integer not null,
  valid_from date,
  valid_to date,
  fact_id uuid,
  person_id uuid,
  household_id uuid,
  change_id uuid,
  outcome text check (outcome in ('added', 'changed', 'adopted', 'unchanged')),
  released datemultirange,
  new_fact_hash bytea,
  external_hash bytea,
  problem jsonb
);
create index staged_rows_in_order on tessera_store.staged_rows (line);
create index staged_new_facts on tessera_store.staged_rows (new_fact_hash) where new_fact_hash is not null;
create index staged_releases on tessera_store.staged_rows (fact_id) where released is not null;
comment on table tessera_store.staged_rows is 'Ids and dates only: what is needed to check rows against each other.';
comment on column tessera_store.staged_rows.change_id is 'The change that holds the value of the row already.';
comment on column tessera_store.staged_rows.outcome is 'An adopted row is new to imports, but not to the store.';
comment on column tessera_store.staged_rows.released is 'What the row covered when last imported, and no longer does.';
comment on column tessera_store.staged_rows.new_fact_hash is 'The same for all rows of a fact that has no id yet.';

create function tessera_store.refuse_open_import() returns trigger
language plpgsql security definer set search_path = pg_catalog, pg_temp
as $$
begin
  if exists (select from tessera_store.open_imports) then
    perform tessera_core.fail('import_out_of_order');
  end if;
  return null;
end;
$$;

create constraint trigger whole_or_not_at_all after insert on tessera_store.open_imports
deferrable initially deferred for each row execute function tessera_store.refuse_open_import();

create type tessera_core.lookup as (
  hash bytea,
  erased boolean,
  id uuid,
  former_id uuid
);
comment on type tessera_core.lookup is 'What an external id names now, or named before it was corrected.';

create type tessera_core.lookups as (
  own tessera_core.lookup,
  person tessera_core.lookup,
  household tessera_core.lookup,
  for_person tessera_core.lookup,
  facts_with_id uuid[],
  facts_without_id uuid[]
);
comment on type tessera_core.lookups is
  'One for each external id that a row can have. For a row that names no fact, also its owner''s facts of that kind.';

create type tessera_core.import_row as (
  line integer,
  problem jsonb,
  fact_id uuid,
  external_id text,
  person_id uuid,
  person_external_id text,
  household_id uuid,
  household_external_id text,
  for_person_external_id text,
  valid_from date,
  valid_to date,
  value jsonb,
  source text,
  reason text,
  reported_on date,
  note text,
  evidence_ref text,
  reconstructed_at timestamptz
);
comment on type tessera_core.import_row is 'A row of a file. A person''s or household''s own id is its fact_id.';

create type tessera_core.planned_row as (
  staged tessera_store.staged_rows,
  write tessera_core.write
);
comment on type tessera_core.planned_row is 'What an import will do about a row. It has no write when it states nothing new.';
