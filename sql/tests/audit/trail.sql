begin;
select plan(24);
select story.act_as('worker', 'ann');
select story.wage('Ada', '100.00', '2026-01-01') ->> 'recorded_at' as claimed_at \gset
select story.joins('Ada', 'Home', '2026-01-01');
select story.act_as('service', 'portal');
select tessera.close(story.fact('Ada in Home'), '2026-06-01', author => '{"author_type": "worker", "sub": "bob"}');
select tessera_core.log_access(tessera_core.enter('read'), 'peek', 'household', story.household('Home'), '{"rows": 1}');
select story.wage('Ada', '900.00', '2026-02-01');
select story.act_as('auditor');

create function pg_temp.rows(page jsonb) returns text
language sql
as $$
  select coalesce(string_agg(concat_ws(' ', i ->> 'action', i ->> 'resource'), ', '), '')
  from jsonb_array_elements(page -> 'items') i
$$;

select results_eq(
  $$ select action, resource, resource_id, user_id, user_role, caller from tessera.audit_events order by id $$,
  $$ values ('create', 'person', story.person('Ada'), 'ann', 'worker', 'ann'),
    ('claim', 'income', story.fact('Ada'), 'ann', 'worker', 'ann'),
    ('create', 'household', story.household('Home'), 'ann', 'worker', 'ann'),
    ('claim', 'household_member', story.fact('Ada in Home'), 'ann', 'worker', 'ann'),
    ('close', 'household_member', story.fact('Ada in Home'), 'bob', 'worker', 'portal'),
    ('peek', 'household', story.household('Home'), null, 'system', 'portal'),
    ('claim', 'income', story.fact('Ada'), null, 'system', 'portal') $$,
  'changes and accesses make one trail, with the author apart from the caller');

select is(pg_temp.rows(tessera.audit_page(action => 'close')), 'close household_member', 'by action');
select is(pg_temp.rows(tessera.audit_page(resource => 'household')), 'create household, peek household', 'by resource');
select is(pg_temp.rows(tessera.audit_page(resource_id => story.fact('Ada')::text)), 'claim income, claim income', 'by id');
select is(pg_temp.rows(tessera.audit_page(user_id => 'bob')), 'close household_member', 'by author');
select is(pg_temp.rows(tessera.audit_page(user_role => 'system')), 'peek household, claim income', 'by author type');
select is(pg_temp.rows(tessera.audit_page(caller => 'portal', action => 'claim')), 'claim income', 'filters combine');
select is(pg_temp.rows(tessera.audit_page(recorded_to => :'claimed_at')), 'create person', 'the end is left out');
select is(pg_temp.rows(tessera.audit_page(recorded_from => :'claimed_at', page_size => 1)), 'claim income',
  'and the start is taken in');
select is(
  pg_temp.rows(tessera.audit_page(direction => 'desc', page_size => 2,
    after => (tessera.audit_page(direction => 'desc', page_size => 1) ->> 'next')::uuid)),
  'peek household, close household_member', 'pages run backwards too, across both sources');

create function pg_temp.with_empty(filter text) returns text
language plpgsql
as $$
declare
  page jsonb;
begin
  execute format('select tessera.audit_page(%I => %L)', filter, '') into page;
  return pg_temp.rows(page);
end;
$$;
select is(pg_temp.with_empty(f), '', format('an empty %s matches nothing', f))
from unnest('{action, resource, resource_id, user_id, user_role, caller}'::text[]) f;
select is(story.error($$ select tessera.audit_page(resource_id => 'seven') $$), 'invalid_field resource_id',
  'a malformed id is refused');
select is(story.error($$ select tessera.audit_page(user_role => 'admin') $$), 'invalid_field user_role',
  'and so is a role that no author has');
select is(story.error($$ select tessera.audit_page(recorded_from => '2026-02-01', recorded_to => '2026-01-01') $$),
  'empty_window recorded_to', 'and times in the wrong order, which would read as if nothing had happened');
select is(story.error($$ select tessera.audit_page(after => gen_random_uuid()) $$), 'invalid_field after',
  'and a cursor that no page gave');

select is(tessera_core.audit_action('pension.revalued') || ' ' || tessera_core.audit_resource('pension.revalued'),
  'revalued pension', 'a type with no mapping is split from its name');
select is(story.error($$ delete from tessera_store.access_log $$), 'append_only access_log', 'accesses stay on record');

set local role tessera_auditor;
select is((select count(action) from tessera.audit_events), 7::bigint, 'the view needs no right on any table');
reset role;
select story.act_as('worker');
select is(story.error($$ select count(*) from tessera.audit_events $$), 'forbidden audit', 'but is for auditors');
select * from finish();
rollback;
