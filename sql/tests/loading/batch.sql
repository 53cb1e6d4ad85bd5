begin;
select plan(14);
select story.act_as('worker');

create function pg_temp.wage(name text, amount text, valid_from date, valid_to date default null) returns jsonb
language sql as $$
  select jsonb_build_object('kind', 'income', 'fact_id', story.fact(name), 'valid_from', valid_from,
    'valid_to', valid_to, 'source', 'employer',
    'value', jsonb_build_object('income_type', 'wages', 'amount', amount, 'frequency', 'monthly'))
$$;
create function pg_temp.close(name text, close_date date) returns jsonb language sql as $$
  select jsonb_build_object('action', 'close', 'fact_id', story.fact(name), 'close_date', close_date)
$$;
create function pg_temp.events(name text) returns jsonb language sql as $$
  select jsonb_agg((e.payload -> 'payload') - '{person_id,fact_id,version_id}'::text[] order by e.payload ->> 'timestamp')
  from tessera.event_outbox e where e.payload #>> '{payload,fact_id}' = story.fact(name)::text
$$;
create function pg_temp.faults(items jsonb) returns text language plpgsql as $$
declare
  detail text;
begin
  perform tessera.claim_batch(items);
  return 'none';
exception when others then
  get stacked diagnostics detail = pg_exception_detail;
  return (select string_agg(concat_ws(' ', e ->> 'index', e ->> 'code', e ->> 'field'), '; ')
    from jsonb_array_elements(detail::jsonb -> 'errors') e);
end;
$$;

select story.wage('Ada', '100.00', '2026-01-01'), story.wage('Bo', '100.00', '2026-01-01');
select story.wage('Bo', '200.00', '2026-03-01', '2026-09-01');
select story.wage('Bo', '300.00', '2026-02-01', '2026-05-01');
select story.wage('Bo', '400.00', '2026-04-01', '2026-06-01');
select tessera.claim_batch(jsonb_build_array(
  pg_temp.wage('Ada', '200.00', '2026-03-01', '2026-09-01'),
  pg_temp.wage('Ada', '300.00', '2026-02-01', '2026-05-01'),
  pg_temp.wage('Ada', '400.00', '2026-04-01', '2026-06-01')));
select is(story.amounts('Ada'), '100.00 300.00 400.00 200.00 100.00', 'overlapping corrections apply in order');
select is(story.windows('Ada'), story.windows('Bo'), 'the timeline is that of sending them singly');
select is(jsonb_array_length(pg_temp.events('Ada')), 4, 'each has its event');
select is(pg_temp.events('Ada'), pg_temp.events('Bo'), 'and the events are those of sending them singly');

select jsonb_build_array(pg_temp.close('Ada', '2026-10-01'), pg_temp.close('Ada', '2026-10-01'),
  pg_temp.wage('Ada', '500.00', '2026-11-01'), pg_temp.close('Ada', '2026-10-01')) as closes \gset
select tessera.claim_batch(:'closes', 'key') as reply \gset
select is(jsonb_path_query_array(:'reply', '$.items[*].claim_status'),
  '["accepted_verified", null, "accepted_verified", "accepted_verified"]', 'a close that meets nothing keeps its place');
select is(:'reply'::jsonb #>> '{items,1,fact_id}', story.fact('Ada')::text, 'and names its fact');
select is(tessera.claim_batch(:'closes', 'key'), :'reply', 'a retry gets the same reply');
select is(jsonb_array_length(pg_temp.events('Ada')), 7, 'and writes nothing');
select is(story.error($$select tessera.claim_batch('[]', 'key')$$), 'idempotency_key_reused idempotency_key',
  'the key fits no other batch');

select is(pg_temp.faults(jsonb_build_array(pg_temp.wage('Bo', '1.00', '2020-01-01'),
    pg_temp.wage('Bo', '-1.00', '2026-01-01'), 7, pg_temp.close('Bo', '2026-01-01') || '{"valid_to": "2027-01-01"}',
    pg_temp.wage('Bo', '1.00', '2026-01-01') || '{"valid_from": "today"}')),
  '1 negative_amount value.amount; 2 invalid_field item; 3 unknown_field valid_to; 4 invalid_field valid_from',
  'every bad item is listed by its index');
select is(pg_temp.faults(jsonb_build_array(pg_temp.wage('Bo', '1.00', '2020-01-01'),
    pg_temp.wage('Bo', '2.00', '2020-01-01') || jsonb_build_object('expected_version', gen_random_uuid()))),
  '1 stale_version expected_version', 'so is a conflict found under the lock');
select is(story.amounts('Bo'), '100.00 300.00 400.00 200.00 100.00', 'and the good items are not written');

select is(story.error($$select tessera.claim_batch(to_jsonb(array_fill(0, '{1001}')))$$), 'too_many_items items',
  'a batch has at most 1,000 items');
select is(tessera.claim_batch('[]'), '{"items": []}', 'and may have none');
select * from finish();
rollback;
