-- Which record a row is about.

-- The record that an id, an external id or both name. `id` is null when the external id is new.
create or replace function tessera_core.named_record(
  kind tessera_store.kind, given_id uuid, external_id text, hash_key text, field text, out id uuid, out hash bytea
)
language plpgsql stable
as $$
declare
  erased boolean;
begin
  if external_id is not null then
    select t.hash, exists (select from tessera_store.tombstones d where d.hash = t.hash),
      (select s.fact_id from tessera_store.search_hashes s where s.hash = t.hash limit 1)
    into hash, erased, id
    from tessera_core.search_terms(
      kind, jsonb_build_object('external_id', tessera_core.short_text(external_id, field)), hash_key) t
    where t.term = 'external_id';
    -- Someone who was erased and has come back is a new record, which only its id can reach.
    if erased and (id = given_id) is not true then
      perform tessera_core.fail('row_erased', field);
    elsif id <> given_id then
      perform tessera_core.fail('ids_disagree', field);
    elsif id is null and given_id is null and tessera_core.is_identity(kind) then
      select i.fact_id into id from tessera_store.imported_rows i where i.subject_hash = hash limit 1;
    end if;
  end if;
  id := coalesce(id, given_id);
  if id = tessera_core.no_id() then
    perform tessera_core.fail('invalid_field', 'fact_id', hint => 'The nil UUID names nothing.');
  end if;
end;
$$;

-- The person or household that a row refers to.
create or replace function tessera_core.named_subject(
  kind tessera_store.kind, given_id uuid, external_id text, hash_key text, field text
) returns uuid
language plpgsql stable
as $$
declare
  subject_id uuid := given_id;
begin
  if external_id is not null then
    subject_id := (tessera_core.named_record(kind, given_id, external_id, hash_key, field)).id;
  end if;
  if subject_id is null then
    perform tessera_core.fail(
      case when external_id is null then 'missing_field' when kind = 'person' then 'unknown_person' else 'not_found' end,
      field, hint => format('Name a %s that is in the store. Import those first.', kind));
  end if;
  return subject_id;
end;
$$;

-- Rows with no id of their own are of one fact when they agree on their owner and on this.
create or replace function tessera_core.natural_key(value jsonb) returns jsonb
language sql stable
as $$
  select jsonb_build_array(
    coalesce(value -> 'income_type', value -> 'asset_type', value -> 'expense_type', value -> 'address_type'),
    coalesce(value -> 'employer', value -> 'description'), value -> 'for_person_id')
$$;

-- Found by unsealing: a stored digest of the key would outlive shredding, and could be guessed.
-- A shredded fact that began on the same day may be this one, so it counts as a match.
create or replace function tessera_core.fact_like(ctx tessera_core.context, w tessera_core.write) returns uuid
language plpgsql stable
as $$
begin
  return (
    select f.id
    from tessera_store.facts f
    cross join lateral (
      select i.change_id, i.valid_from = w.valid_from as same_start
      from tessera_store.imported_rows i
      where i.fact_id = f.id
      order by 2 desc
      limit 1
    ) imported
    cross join tessera_core.data_key(ctx.master_keys, f.id) k
    cross join tessera_core.opened(imported.change_id, k.data_key) o
    where f.person_id = w.person_id and f.kind = w.kind and f.household_id is not distinct from w.household_id
      and (select true from tessera_store.search_hashes s where s.fact_id = f.id limit 1) is null
      and case
        when k.data_key is null then imported.same_start
        else tessera_core.natural_key(o.content -> 'value') = tessera_core.natural_key(w.content -> 'value')
      end
    order by k.data_key is null, imported.same_start desc, f.id
    limit 1
  );
end;
$$;
