-- What can only be judged under the locks. Erasure and rejection must reach erased subjects,
-- so they pass.

create or replace function tessera_core.person_conflicts(writes tessera_core.write[])
returns table (item integer, code text, field text)
language sql stable
as $$
  select w.item,
    case
      when p.active then 'fact_redacted'
      -- An applicant may name any person as a member, and must not learn who was erased.
      when w.kind = 'household_member' and w.author_type = 'applicant' and w.status = 'proposed' then 'unknown_person'
      when not p.active then 'subject_erased'
      when w.kind = 'household_member' or w.item is not null then 'unknown_person'
      else 'not_found'
    end,
    case when p.active then 'fact_id' else 'person_id' end
  from unnest(writes) w
  left join tessera_store.persons p on p.id = w.person_id
  where w.person_id is not null and w.action not in ('redact', 'reject')
    and case
      when w.kind = 'person' and w.begins_fact then false
      -- A household can still end the membership of someone who was erased.
      when p.active is not true then w.kind <> 'household_member' or w.action <> 'close'
      when w.action = 'close' or w.begins_fact then false
      else (select k.shredded_at is not null from tessera_store.redaction_keys k where k.fact_id = w.fact_id)
    end
$$;

create or replace function tessera_core.entangled_conflicts(writes tessera_core.write[])
returns table (item integer, code text, field text)
language sql stable
as $$
  select w.item, conflict.code, conflict.field
  from unnest(writes) w
  cross join lateral (
    select case when h.active is null then 'not_found' else 'subject_erased' end, 'household_id'
    from (select (select h.active from tessera_store.households h where h.id = w.household_id) offset 0) h
    where w.household_id is not null and not (w.kind = 'household' and w.begins_fact) and h.active is not true
    union all
    select case when p.active is null then 'unknown_person' else 'subject_erased' end, 'value.for_person_id'
    from (select (select p.active from tessera_store.persons p where p.id = w.for_person_id) offset 0) p
    where w.for_person_id is not null and p.active is not true
    union all
    select 'stale_version', 'expected_version'
    where w.expected_version is not null
      and not exists (select from tessera_core.current_tiles(w.fact_id) v where v.id = w.expected_version)
    union all
    select 'membership_overlap', 'person_id'
    where w.kind = 'household_member' and w.action = 'claim' and w.status <> 'proposed'
      and exists (
        select from tessera_core.rival_memberships(w.fact_id, w.person_id, w.household_id, w.valid_from, w.valid_to))
    limit 1
  ) conflict (code, field)
  where w.action not in ('redact', 'reject')
$$;

-- The EXCLUDE constraint would refuse these too, but could not say which item of a batch was at fault.
create or replace function tessera_core.rival_memberships(
  fact_id uuid, person_id uuid, household_id uuid, valid_from date, valid_to date
) returns setof tessera_store.fact_versions
language sql stable
as $$
  select v.*
  from tessera_store.facts f, tessera_core.current_tiles(f.id) v
  where f.person_id = rival_memberships.person_id and f.kind = 'household_member'
    and f.household_id = rival_memberships.household_id and f.id <> rival_memberships.fact_id
    and tessera_core.windows_meet(v.valid_from, v.valid_to, rival_memberships.valid_from, rival_memberships.valid_to)
$$;

create or replace function tessera_core.require_no_conflict(writes tessera_core.write[], any_entangled boolean)
returns void
language plpgsql
as $$
declare
  problems jsonb[];
begin
  if any_entangled then
    problems := array(
      select tessera_core.problem(c.code, c.field, c.item) from tessera_core.entangled_conflicts(writes) c);
  end if;
  problems := problems || array(
    select tessera_core.problem(c.code, c.field, c.item) from tessera_core.person_conflicts(writes) c);
  if cardinality(problems) > 0 then
    perform tessera_core.fail_with(to_jsonb(problems));
  end if;
end;
$$;

-- Raises the first problem. Those of a batch are all listed with it, by index.
create or replace function tessera_core.fail_with(problems jsonb) returns void
language plpgsql stable
as $$
declare
  in_order constant jsonb := (
    select jsonb_agg(p.value order by p.value -> 'index', p.ordinality)
    from jsonb_array_elements(problems) with ordinality p);
  first constant jsonb := in_order -> 0;
begin
  perform tessera_core.fail(first ->> 'code', first ->> 'field', first ->> 'hint', (first -> 'index')::integer,
    more => case when first ? 'index' then jsonb_build_object('errors', in_order) else '{}' end);
end;
$$;
