-- What a person or household can be found by. Only the keyed hash of each term is stored.
create or replace function tessera_core.search_terms(kind tessera_store.kind, value jsonb, hash_key text)
returns table (term text, hash bytea)
language sql stable
as $$
  select t.term, tessera_core.keyed_hash(kind::text || ' ' || t.term || ' ' || t.spelling, hash_key)
  from (values ('external_id', value ->> 'external_id')) t (term, spelling)
  where t.spelling is not null
$$;

create or replace function tessera_core.index_identities(ctx tessera_core.context, writes tessera_core.write[])
returns void
language plpgsql set lock_timeout = '5s'
as $$
declare
  hash_key constant text := tessera_core.hash_key(ctx);
  taken jsonb;
begin
  delete from tessera_store.search_hashes s
  using unnest(writes) w
  where s.fact_id = w.fact_id and not w.begins_fact and tessera_core.is_identity(w.kind);

  with wanted as (
    select w.item, w.fact_id, t.term, t.hash
    from unnest(writes) w, tessera_core.search_terms(w.kind, w.content -> 'value', hash_key) t
    where tessera_core.is_identity(w.kind)
  ), added as (
    insert into tessera_store.search_hashes (fact_id, term, hash)
    select w.fact_id, w.term, w.hash from wanted w
    on conflict (hash) where term = 'external_id' do nothing
    returning fact_id, term
  )
  select jsonb_agg(tessera_core.problem('external_id_taken', w.term, w.item)) into taken
  from wanted w
  where (w.fact_id, w.term) not in (select a.fact_id, a.term from added a);
  if taken is not null then
    perform tessera_core.fail_with(taken);
  end if;
end;
$$;

create or replace function tessera.search_persons(external_id text default null) returns jsonb
language plpgsql security definer
set search_path = pg_catalog, pg_temp set plan_cache_mode = force_generic_plan
as $$
declare
  ctx constant tessera_core.context := tessera_core.enter('read');
  hash_key constant text := tessera_core.hash_key(ctx);
  day constant date := tessera_core.today(ctx.time_zone);
  wanted constant jsonb := jsonb_build_object('external_id',
    tessera_core.required(tessera_core.short_text(search_persons.external_id, 'external_id'), 'external_id'));
begin
  return jsonb_build_object('next', null, 'items', array(
    select p
    from tessera_core.search_terms('person', wanted, hash_key) t
    join tessera_store.search_hashes s on s.hash = t.hash
    cross join tessera_core.person(ctx, s.fact_id, day, tessera_core.latest()) p
    order by p.id));
end;
$$;

comment on function tessera.search_persons is 'Finds the person who has this external id.';
