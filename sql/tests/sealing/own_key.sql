-- Keys travel beside the writes of a round, by place. One that slipped would seal a value under
-- another fact's key, and so out of reach of its own shredding.
begin;
select plan(9);
select current_setting('tessera.master_key') as old, repeat('ab', 32) as new \gset

create function pg_temp.claims(person text, amount integer, fact text default null) returns jsonb
language sql
as $$
  select jsonb_build_object('kind', 'income', 'person_id', story.person(person), 'fact_id', story.fact(fact),
    'valid_from', '2026-03-01', 'source', 'employer', 'value', story.pay(amount || '.00'))
$$;

create function pg_temp.closes(fact text, close_date date, until date) returns jsonb
language sql
as $$
  select jsonb_build_object('action', 'close', 'fact_id', story.fact(fact), 'close_date', close_date, 'until', until)
$$;

-- Fails unless the key stored for the change's own fact opens it.
create function pg_temp.opened(change_id uuid) returns jsonb
language sql
as $$
  select tessera_core.unseal(c.sealed, k.data_key)
  from tessera_store.changes c, tessera_core.data_key((tessera_core.enter('read')).master_keys, c.fact_id) k
  where c.id = change_id and c.sealed is not null
$$;

create function pg_temp.batch(variadic items jsonb[]) returns text
language plpgsql
as $$
declare
  reply constant jsonb := tessera.claim_batch(to_jsonb(items));
begin
  return (
    select string_agg(coalesce(pg_temp.opened((r.item ->> 'version_id')::uuid) #>> '{value,amount}', '-'), ' ' order by place)
    from jsonb_array_elements(reply -> 'items') with ordinality r (item, place));
end;
$$;

select story.wage(name, '100.00', '2026-01-01') from unnest('{Ada,Ben,Cy}'::text[]) name;
select is(pg_temp.batch(
    pg_temp.closes('Cy', '2020-01-01', '2020-02-01'), pg_temp.claims('Ben', 1, 'Ben'), pg_temp.claims('Ada', 2),
    pg_temp.claims('Ben', 3, 'Ben'), pg_temp.closes('Cy', '2026-01-01', '2026-02-01'), pg_temp.claims('Ada', 4, 'Ada'),
    pg_temp.claims('Ada', 5), pg_temp.claims('Cy', 6, 'Cy')),
  '- 1.00 2.00 3.00 - 4.00 5.00 6.00', 'among closes, new facts and repeats, each claim has its own fact''s key');

select story.person('Dee'), tessera.begin_import('income');
select tessera.stage_import(jsonb_agg(
  story.wage_row(null, r.fact, r.line || '.00', make_date(2020 + r.line, 1, 1), make_date(2021 + r.line, 1, 1))
    || jsonb_build_object('line', r.line, 'person_id', story.person('Dee')) order by r.line))
from (values (1, 'a'), (2, 'b'), (3, 'a'), (4, 'c'), (5, 'b'), (6, 'a')) r (line, fact);
select tessera.review_import();
do $$ begin while not tessera.load_import() @> '{"done": true}' loop end loop; end $$;
select is(array(
    select string_agg(pg_temp.opened(c.id) #>> '{value,amount}', ' ' order by c.id)
    from tessera_store.changes c where c.origin = 'import' group by c.fact_id order by 1),
  '{"1.00 3.00 6.00","2.00 5.00",4.00}', 'later writes on a fact that the same call began use the key that it was given');

select story.act_as('service');
select story.wage('Ben', '7.00', '2026-03-01') ->> 'version_id' as proposal \gset
select set_config('tessera.caller', '', true);
select is(pg_temp.opened((tessera.reject_proposal(:'proposal', 'verification', 'Not his') ->> 'change_id')::uuid) ->> 'note',
  'Not his', 'so does the note of a rejection');
select story.wage('Ben', '8.00', '2026-03-01') ->> 'version_id' as slip \gset
select tessera.undo(:'slip', note => 'A slip');
select is((select pg_temp.opened(c.id) ->> 'note' from tessera_store.changes c where c.action = 'undo'),
  'A slip', 'and of an undo');

select set_config('tessera.master_key', :'old' || ',' || :'new', true), tessera.begin_rotation();
select story.wage('Eve', '100.00', '2026-01-01');
select is(pg_temp.batch(pg_temp.claims('Ada', 9, 'Ada'), pg_temp.claims('Eve', 10, 'Eve'), pg_temp.claims('Ada', 11)),
  '9.00 10.00 11.00', 'midway through a rotation, one batch meets keys of both generations');
select set_config('tessera.master_key', :'new', true);
select is(pg_temp.batch(pg_temp.claims('Eve', 12, 'Eve'), pg_temp.closes('Ada', '2026-01-01', '2026-02-01')),
  '12.00 -', 'the new master key alone is enough for what needs no older one');
select is(story.error($$select pg_temp.batch(pg_temp.claims('Eve', 13, 'Eve'), pg_temp.claims('Ada', 14, 'Ada'))$$),
  'master_key_wrong', 'a key that cannot be unwrapped refuses the batch');

select set_config('tessera.master_key', :'old' || ',' || :'new', true);
select is_empty($$select from tessera_store.changes where action = 'claim' and sealed is null$$, 'no claim lost its value');
select is(count(distinct k.data_key), count(*), 'and no two facts share a key')
from tessera_store.facts f, tessera_core.data_key((tessera_core.enter('read')).master_keys, f.id) k;
select * from finish();
rollback;
