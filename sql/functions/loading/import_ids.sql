-- Which record a row is about.

create or replace function tessera_core.look_up(kind tessera_store.kind, external_id text, hash_key text)
returns setof tessera_core.lookup
language sql stable
as $$
  select t.hash, (select true from tessera_store.tombstones d where d.hash = t.hash) is not null, t.id,
    case when t.id is null and tessera_core.is_identity(look_up.kind) then
      (select i.fact_id from tessera_store.imported_rows i where i.subject_hash = t.hash limit 1)
    end
  from (
    select h.hash, (select s.fact_id from tessera_store.search_hashes s where s.hash = h.hash limit 1) as id
    from (
      select t.hash
      from tessera_core.search_terms(look_up.kind, jsonb_build_object('external_id', external_id), hash_key) t
      offset 0
    ) h
    offset 0
  ) t
$$;

-- A whole chunk in one statement: starting one for each id costs more than the rest of a row's checks.
create or replace function tessera_core.looked_up(kind tessera_store.kind, rows jsonb, hash_key text)
returns table (given tessera_core.import_row, names tessera_core.lookups)
language sql stable
as $$
  select r, (named.own, named.person, named.household, named.for_person, kin.with_id, kin.without_id)::tessera_core.lookups
  from jsonb_populate_recordset(null::tessera_core.import_row, rows) r
  cross join lateral (
    select
      case when r.external_id is not null then
        (select l from tessera_core.look_up(looked_up.kind, r.external_id, hash_key) l) end as own,
      case when r.person_external_id is not null then
        (select l from tessera_core.look_up('person', r.person_external_id, hash_key) l) end as person,
      case when r.household_external_id is not null then
        (select l from tessera_core.look_up('household', r.household_external_id, hash_key) l) end as household,
      case when r.for_person_external_id is not null then
        (select l from tessera_core.look_up('person', r.for_person_external_id, hash_key) l) end as for_person
    offset 0
  ) named
  cross join lateral (
    select array_agg(f.id) filter (where f.has_id) as with_id, array_agg(f.id) filter (where f.has_id is null) as without_id
    from (
      select f.id, (select true from tessera_store.search_hashes s where s.fact_id = f.id limit 1) as has_id
      from tessera_store.facts f
      where coalesce((named.own).id, r.fact_id) is null
        and f.person_id = tessera_core.record_of(r.person_id, named.person) and f.kind = looked_up.kind
        and (f.household_id is null or f.household_id = tessera_core.record_of(r.household_id, named.household))
      offset 0
    ) f
  ) kin
$$;

create or replace function tessera_core.record_of(given_id uuid, named tessera_core.lookup) returns uuid
language sql immutable
as $$
  select coalesce(named.id, given_id, named.former_id)
$$;

-- The record that an id, an external id or both name. Null when only a new external id is given.
create or replace function tessera_core.named_record(given_id uuid, named tessera_core.lookup, field text) returns uuid
language plpgsql stable
as $$
begin
  -- Someone who was erased and has come back is a new record, which only its id can reach.
  if named.erased and (named.id = given_id) is not true then
    perform tessera_core.fail('row_erased', field);
  elsif named.id <> given_id then
    perform tessera_core.fail('ids_disagree', field);
  elsif given_id = tessera_core.no_id() then
    perform tessera_core.fail('invalid_field', 'fact_id', hint => 'The nil UUID names nothing.');
  end if;
  return tessera_core.record_of(given_id, named);
end;
$$;

-- The person or household that a row refers to.
create or replace function tessera_core.named_subject(given_id uuid, named tessera_core.lookup, field text) returns uuid
language plpgsql stable
as $$
declare
  subject_id constant uuid := tessera_core.named_record(given_id, named, field);
begin
  if subject_id is null and named.hash is null then
    perform tessera_core.fail('missing_field', field);
  elsif subject_id is null then
    perform tessera_core.fail(case when field like 'household%' then 'not_found' else 'unknown_person' end, field,
      hint => 'Import persons and households first.');
  end if;
  return subject_id;
end;
$$;

-- Rows with no id of their own are of one fact when they agree on their owner and on this.
-- An employer that is merely typed another way must not become a second wage.
create or replace function tessera_core.natural_key(value jsonb) returns jsonb
language sql stable
as $$
  select jsonb_build_array(
    coalesce(value -> 'income_type', value -> 'asset_type', value -> 'expense_type', value -> 'address_type'),
    tessera_core.fold(coalesce(value ->> 'employer', value ->> 'description')), value -> 'for_person_id')
$$;

-- Found by unsealing: a stored digest of the key would outlive shredding, and could be guessed.
-- A shredded fact that began on the same day may be this one, so it counts as a match.
-- `same_start` looks only at those imported from this day. With no candidates, it is not even started.
create or replace function tessera_core.fact_like(
  ctx tessera_core.context, w tessera_core.write, candidates uuid[], same_start boolean
) returns uuid
language plpgsql stable strict
as $$
begin
  return (
    select f.id
    from unnest(candidates) f (id)
    cross join lateral (
      select i.change_id, i.valid_from = w.valid_from as same_start
      from tessera_store.imported_rows i
      where i.fact_id = f.id
      order by 2 desc
      limit 1
    ) imported
    cross join tessera_core.data_key(ctx.master_keys, f.id) k
    cross join tessera_core.opened(imported.change_id, k.data_key) o
    where (imported.same_start or not fact_like.same_start)
      and case
        when k.data_key is null then imported.same_start and not fact_like.same_start
        else tessera_core.natural_key(o.content -> 'value') = tessera_core.natural_key(w.content -> 'value')
      end
    order by k.data_key is null, imported.same_start desc, f.id
    limit 1
  );
end;
$$;
