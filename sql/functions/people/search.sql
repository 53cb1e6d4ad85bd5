-- What a person or household can be found by. Only the keyed hash of each term is stored.
create or replace function tessera_core.search_terms(kind tessera_store.kind, value jsonb, hash_key text)
returns table (term text, hash bytea)
language sql stable
as $$
  select t.term, tessera_core.keyed_hash(kind::text || ' ' || t.term || ' ' || t.spelling, hash_key)
  from (values ('external_id', value ->> 'external_id')) t (term, spelling)
  where t.spelling is not null
$$;

-- The exact external id, which is unique, and the forgiving terms that only a search uses.
create or replace function tessera_core.index_terms(kind tessera_store.kind, value jsonb, hash_key text)
returns table (term text, hash bytea)
language sql stable
as $$
  select t.term, t.hash from tessera_core.search_terms(kind, value, hash_key) t
  union all
  select t.term, tessera_core.keyed_hash(kind::text || ' ' || t.term || ' ' || t.spelling, hash_key)
  from (
    select * from (values
      ('folded_external_id', nullif(tessera_core.fold(value ->> 'external_id'), '')),
      ('ssn', replace(value ->> 'ssn', '-', '')),
      ('name', value ->> 'date_of_birth' || tessera_core.fold((value ->> 'first_name') || (value ->> 'last_name'))),
      ('last_name', value ->> 'date_of_birth' || tessera_core.fold(value ->> 'last_name'))
    ) t (term, spelling)
    offset 0
  ) t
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
  perform tessera_core.limit_lock_wait();
  delete from tessera_store.search_hashes s
  using unnest(writes) w
  where s.fact_id = w.fact_id and not w.begins_fact and tessera_core.is_identity(w.kind);

  with wanted as (
    select w.item, w.fact_id, t.term, t.hash
    from unnest(writes) w, tessera_core.index_terms(w.kind, w.content -> 'value', hash_key) t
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
exception when lock_not_available then
  perform tessera_core.fail('busy');
end;
$$;
