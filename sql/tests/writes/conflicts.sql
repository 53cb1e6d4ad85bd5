begin;
select plan(8);

select story.wage('Ada', '100.00', '2026-01-01') ->> 'version_id' as first \gset
select story.wage('Ben', '100.00', '2026-01-01') ->> 'version_id' as bens \gset

create function pg_temp.correct(expected uuid, fact_id uuid default story.fact('Ada')) returns text
language sql
as $$
  select story.error(format($claim$select tessera.claim('income', '2026-03-01', story.numbered_value('income', 2),
    'employer', story.person('Ada'), fact_id => %L, expected_version => %L)$claim$, fact_id, expected))
$$;

select is(pg_temp.correct(:'bens'), 'stale_version expected_version', 'a version of another fact is not current');
select is(pg_temp.correct(:'first', null), 'missing_field fact_id', 'a new fact has no version to expect');
select is(pg_temp.correct(null, story.fact('Ben')), 'not_found fact_id', 'nobody corrects a fact through another person');

select story.act_as('service');
select story.wage('Ada', '900.00', '2026-01-01');
select story.act_as('worker');
select is(pg_temp.correct(:'first'), 'no error', 'a proposal leaves a version current');
select is(pg_temp.correct(:'first'), 'stale_version expected_version', 'a correction does not, though a remnant stands');
select is(story.error(format($$select tessera.close(story.fact('Ada'), '2026-02-01', expected_version => %L)$$, :'first')),
  'stale_version expected_version', 'a close is checked too');
select is(story.amounts('Ada'), '100.00 200.00', 'the refusals changed nothing');
select is(pg_temp.correct((select version_id from tessera.timeline(story.fact('Ada')) limit 1)), 'no error',
  'the remnant''s own id is current');
select * from finish();
rollback;
