-- Statement triggers and column lists do most of this, because they cost a write nothing.

create function tessera_store.refuse() returns trigger
language plpgsql set search_path = pg_catalog, pg_temp
as $$
begin
  perform tessera_core.fail('append_only', field => tg_table_name::text);
  return null;
end;
$$;

create trigger append_only before update or delete or truncate on tessera_store.changes
for each statement execute function tessera_store.refuse();

create trigger append_only before update or delete or truncate on tessera_store.facts
for each statement execute function tessera_store.refuse();

create trigger append_only
before update of fact_id, id, stated_by, timeline, recorded_at, valid_from, valid_to
or delete or truncate on tessera_store.fact_versions
for each statement execute function tessera_store.refuse();

create trigger superseded_once after update of superseded_at on tessera_store.fact_versions
for each row when (old.superseded_at <> 'infinity') execute function tessera_store.refuse();

create trigger append_only before update of fact_id or delete or truncate on tessera_store.redaction_keys
for each statement execute function tessera_store.refuse();

create trigger shredded_once_or_rewrapped after update on tessera_store.redaction_keys
for each row when (old.shredded_at is not null or new.generation <= old.generation)
execute function tessera_store.refuse();

create trigger append_only
before update of id, created_at, origin or delete or truncate on tessera_store.persons
for each statement execute function tessera_store.refuse();

create trigger erased_for_good after update of active on tessera_store.persons
for each row when (new.active) execute function tessera_store.refuse();

create trigger append_only
before update of id, created_at, origin or delete or truncate on tessera_store.households
for each statement execute function tessera_store.refuse();

create trigger erased_for_good after update of active on tessera_store.households
for each row when (new.active) execute function tessera_store.refuse();

create trigger append_only before delete or truncate on tessera_store.codes
for each statement execute function tessera_store.refuse();
