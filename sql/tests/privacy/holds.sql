begin;
select plan(20);
select story.wage('Ada', '1500.00', '2026-01-01'), story.wage('Ben', '900.00', '2026-01-01');
select story.joins('Ada', 'Home', '2020-01-01'), story.joins('Ben', 'Home', '2020-01-01', '2021-01-01', 'child');
select story.joins('Ben', 'Flat', '2021-01-01'), story.person('Cy');

create function pg_temp.redacting(sort text, id uuid) returns text language sql
as $$ select story.error(format('select tessera.redact_%s(%L, ''court_order'')', sort, id)) $$;

select is(story.error($$ select tessera.hold_person(story.person('Ada'), 'whim') $$), 'unknown_code reason',
  'a reason is a code');
select is(story.error($$ select tessera.hold_household(story.person('Ada'), 'audit') $$), 'not_found household_id',
  'a hold needs its subject');
select tessera.hold_person(story.person('Ada'), 'appeal', idempotency_key => 'k') ->> 'id' as on_ada \gset
select is(tessera.hold_person(story.person('Ada'), 'appeal', idempotency_key => 'k') ->> 'id', :'on_ada',
  'a retry places no second hold');

select is(pg_temp.redacting('person', story.person('Ada')), 'held person_id', 'a hold covers its person');
select is(pg_temp.redacting('fact', story.fact('Ada')), 'held fact_id', 'their facts');
select is(pg_temp.redacting('fact', story.fact('Ada in Home')), 'held fact_id', 'their memberships');
select is(pg_temp.redacting('household', story.household('Home')), 'held household_id', 'and so their household');
select is(tessera.redact_household(story.household('Home'), 'court_order', dry_run => true) #>> '{holds,0,id}',
  :'on_ada', 'a dry run names the hold');
select is(tessera.list_holds(household_id => story.household('Home')) #>> '{items,0,id}', :'on_ada',
  'as does the household''s list');
select is(tessera.list_holds(person_id => story.person('Ben')) -> 'items', '[]', 'it does not cover a housemate');

select tessera.hold_household(story.household('Home'), 'litigation') ->> 'id' as on_home \gset
select is(pg_temp.redacting('person', story.person('Ben')), 'held person_id', 'a household''s covers someone who left');
select is(pg_temp.redacting('fact', story.fact('Ben in Flat')), 'held fact_id', 'with their other memberships');
select is(pg_temp.redacting('person', story.person('Cy')), 'no error', 'but no stranger');
select is(story.error($$ select tessera.hold_person(story.person('Cy'), 'audit') $$), 'subject_erased person_id',
  'it is too late to hold someone who was erased');

select tessera.release_hold(:'on_ada') as released \gset
select is(tessera.release_hold(:'on_ada'), :'released', 'a second release changes nothing');
select is(pg_temp.redacting('person', story.person('Ada')), 'held person_id', 'every hold has to be released');
select tessera.release_hold(:'on_home');
select is(pg_temp.redacting('person', story.person('Ada')), 'no error', 'and then erasure goes ahead');
select is(array[jsonb_array_length(tessera.list_holds() -> 'items'),
    jsonb_array_length(tessera.list_holds(include_released => true) -> 'items')], '{0,2}',
  'released holds are listed on request');
select is(story.error('update tessera_store.holds set released_at = null, released_by = null'), 'append_only holds',
  'a release is never taken back');
select is((select count(*) from tessera_store.access_log where action in ('hold', 'release_hold')), 4::bigint,
  'each placing and release is audited once');
select * from finish();
rollback;
