begin;
select plan(15);

create role caller_test_team in role tessera_worker;
create role caller_test_ann login in role caller_test_team;
create role caller_test_reader login in role tessera_reader;
create role caller_test_superuser login superuser;
create role caller_test_service login in role tessera_http;
grant usage on schema story to public;
grant all on story.names to public;

-- Every login below finds these claims set.
select story.act_as('worker,service', 'from-token');

set session authorization caller_test_ann;
select is(tessera.whoami() -> 'roles', '["worker"]', 'a login has the roles that it was granted, through a group too');
select story.wage('Ada', '100.00', '2026-01-01');
select is((select provenance -> 'author' from tessera.timeline(story.fact('Ada'))),
  '{"author_type": "worker", "sub": "caller_test_ann"}', 'and writes in its own name, whatever the claims say');
select throws_ok('select from tessera_store.changes', '42501', null, 'it reads no table');
select throws_ok('select tessera_core.caller()', '42501', null, 'and calls no private function');
set role tessera_worker;
select is(tessera.whoami() ->> 'sub', 'caller_test_ann', 'set role does not shed its name');

set session authorization caller_test_reader;
select is(story.error('select tessera.create_household()'), 'forbidden write', 'claims give a reader nothing');
select is((select amount from tessera.income_versions), 100.00, 'its own grant opens the views');
select results_eq('select first_name from tessera.persons', $$values ('Ada')$$, 'sealed names included');
select is(story.error('select count(*) from tessera.event_outbox'), 'forbidden read the outbox',
  'a view that is not for it refuses even a count');

set session authorization caller_test_superuser;
select is(tessera.whoami() -> 'roles', '[]', 'a superuser has no role that was not granted, and its claims are ignored');
select is(story.error('select tessera.create_household()'), 'forbidden write', 'so it cannot write');
select is(story.error('select * from tessera.persons'), 'forbidden read', 'or read a view');

set session authorization caller_test_service;
select is(tessera.whoami() ->> 'sub', 'from-token', 'the service''s login speaks for the token');
select story.person('Ben');
select set_config('tessera.caller', '', true);
select is(story.error('select tessera.list_persons()'), 'forbidden read', 'and without one can do nothing');

reset session authorization;
select results_eq('select caller, login from tessera_store.changes order by id desc limit 1',
  $$values ('from-token', 'caller_test_service')$$, 'a change records the login that it came through');
select * from finish();
rollback;
