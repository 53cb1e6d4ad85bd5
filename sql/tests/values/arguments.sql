begin;
select plan(32);

select story.person('Ada');

-- A good claim, but for these arguments.
create function pg_temp.error(arguments jsonb) returns text
language sql
as $$
  select story.error(format('select tessera.claim(%s)', string_agg(format('%I => %L', key, value), ', ')))
  from jsonb_each_text(jsonb_build_object('kind', 'asset', 'person_id', story.person('Ada'), 'source', 'document',
    'valid_from', '2026-01-01', 'value', story.numbered_value('asset', 1)) || arguments)
$$;

select is(pg_temp.error(jsonb_build_object(argument, given)), code || ' ' || argument,
  format('%s: %L', argument, left(given, 20)))
from (values
  ('kind', null, 'missing_field'), ('kind', 'assets', 'invalid_field'), ('kind', 'person', 'invalid_field'),
  ('person_id', null, 'missing_field'), ('person_id', gen_random_uuid()::text, 'not_found'),
  ('household_id', story.household('Home')::text, 'invalid_field'),
  ('fact_id', gen_random_uuid()::text, 'not_found'),
  ('valid_from', null, 'missing_field'), ('valid_from', '-infinity', 'date_out_of_range'),
  ('valid_from', 'infinity', 'date_out_of_range'), ('valid_from', '1849-12-31', 'date_out_of_range'),
  ('valid_to', '2026-01-01', 'empty_window'), ('valid_to', '2025-12-31', 'empty_window'),
  ('valid_to', '2200-01-01', 'date_out_of_range'),
  ('value', null, 'missing_field'), ('value', '[]', 'invalid_field'), ('value', 'null', 'invalid_field'),
  ('source', null, 'missing_field'), ('source', 'rumour', 'unknown_code'), ('reason', 'whim', 'unknown_code'),
  ('reported_on', '0026-01-01', 'date_out_of_range'),
  ('note', repeat('n', 4001), 'too_long'), ('evidence_ref', repeat('e', 501), 'too_long'),
  ('origin', 'free text', 'invalid_field'), ('origin', repeat('o', 65), 'invalid_field'),
  ('author', '"ann"', 'invalid_field'),
  ('idempotency_key', '', 'missing_field'), ('idempotency_key', repeat('k', 501), 'too_long')
) refusals (argument, given, code);

select is(pg_temp.error(jsonb_build_object('valid_from', '1850-01-01', 'valid_to', '2199-12-31',
  'note', repeat('n', 4000), 'evidence_ref', repeat('e', 500))), 'no error', 'each limit is itself allowed');

select story.wage('Ada', '100.00', '2026-01-01');
select story.wage('Ada', '200.00', '2026-03-01', '9999-12-31');
select is(story.windows('Ada'), '[2026-01-01,2026-03-01) [2026-03-01,)',
  'an end of 9999-12-31 is open, and leaves no remnant');
select story.wage('Ada', '300.00', '2026-03-01', 'infinity');
select tessera.close(story.fact('Ada'), '2026-09-01', until => '9999-12-31');
select is(story.windows('Ada'), '[2026-01-01,2026-03-01) [2026-03-01,2026-09-01)', 'so is a close until then');
select is_empty($$select from tessera_store.changes where valid_to > '2199-12-31'$$, 'no sentinel is stored');
select * from finish();
rollback;
