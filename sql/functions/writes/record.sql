-- The rows that a round of writes adds. moments[n] is the recorded time of writes[n].

create or replace function tessera_core.add_subjects(writes tessera_core.write[], moments bigint[]) returns void
language plpgsql
as $$
begin
  with begun as (
    select w.kind, w.fact_id, tessera_core.moment(moments[w.ordinality]) as created_at, w.origin
    from unnest(writes) with ordinality w
    where w.begins_fact
  ), persons as (
    insert into tessera_store.persons (id, created_at, origin)
    select b.fact_id, b.created_at, b.origin from begun b where b.kind = 'person'
  )
  insert into tessera_store.households (id, created_at, origin)
  select b.fact_id, b.created_at, b.origin from begun b where b.kind = 'household';
end;
$$;

create or replace function tessera_core.add_facts(ctx tessera_core.context, writes tessera_core.write[])
returns void
language plpgsql
as $$
begin
  with added as (
    insert into tessera_store.facts (id, kind, person_id, household_id, timeline)
    select w.fact_id, w.kind, w.person_id, w.household_id, coalesce(
      case when w.kind = 'household_member' then (
        select f.timeline
        from tessera_store.facts f
        where f.person_id = w.person_id and f.kind = w.kind and f.household_id = w.household_id
        limit 1
      ) end,
      nextval('tessera_store.timelines'))
    from unnest(writes) w
    where w.begins_fact
    returning id
  )
  insert into tessera_store.redaction_keys (fact_id, generation, wrapped)
  -- A rotation may have begun while this call waited for the gate. None can begin while it holds it.
  select a.id, cardinality(s.key_fingerprints), tessera_core.wrap(tessera_core.new_key(), case
    when cardinality(s.key_fingerprints) = cardinality(ctx.master_keys) then ctx.master_keys
    else tessera_core.master_keys(s.key_fingerprints)
  end)
  from added a, tessera_store.settings s
  where s.only_row;
end;
$$;

create or replace function tessera_core.add_changes(
  ctx tessera_core.context, writes tessera_core.write[], moments bigint[]
) returns tessera_store.changes[]
language plpgsql
as $$
declare
  made tessera_store.changes[];
  any_proposed boolean;
begin
  with added as (
    insert into tessera_store.changes as c (
      id, recorded_at, fact_id, action, begins_fact, valid_from, valid_to, for_person_id, refers_to,
      author_type, author_sub, author_household_id, caller, login, source, origin, reason, reported_on,
      reconstructed_at, status, sealed)
    select tessera_core.id_at(moments[w.ordinality]), tessera_core.moment(moments[w.ordinality]),
      w.fact_id, w.action, w.begins_fact, w.valid_from, w.valid_to, w.for_person_id, w.refers_to,
      w.author_type, w.author_sub, w.author_household_id, ctx.sub, session_user, w.source, w.origin, w.reason,
      w.reported_on, w.reconstructed_at,
      case
        when w.yields is true and not w.begins_fact
          and tessera_core.meets_tile(w.fact_id, w.valid_from, w.valid_to, true) then 'proposed'
        else w.status
      end,
      case when w.content is not null then
        tessera_core.seal(w.content, (select k.data_key from tessera_core.data_key(ctx.master_keys, w.fact_id) k))
      end
    from unnest(writes) with ordinality w
    where w.action <> 'close' or w.refers_to is not null
      or tessera_core.meets_tile(w.fact_id, w.valid_from, w.valid_to, false)
    returning c
  ), queued as (
    insert into tessera_store.ledger_queue (change_id) select (a.c).id from added a
  )
  select coalesce(array_agg(a.c), '{}'), bool_or((a.c).status = 'proposed') into made, any_proposed from added a;

  if any_proposed then
    insert into tessera_store.pending_proposals (change_id, fact_id)
    select m.id, m.fact_id from unnest(made) m where m.status = 'proposed';
  end if;
  return made;
end;
$$;

create or replace function tessera_core.meets_tile(fact_id uuid, valid_from date, valid_to date, verified_only boolean)
returns boolean
language plpgsql stable
as $$
begin
  return exists (
    select
    from tessera_core.current_tiles(meets_tile.fact_id) v
    where tessera_core.windows_meet(v.valid_from, v.valid_to, meets_tile.valid_from, meets_tile.valid_to)
      and (not verified_only
        or (select c.status = 'accepted_verified' from tessera_store.changes c where c.id = v.stated_by))
  );
end;
$$;
