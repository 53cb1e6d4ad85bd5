begin;
select plan(28);

select story.joins('Ada', 'Home', '2020-01-01');
select story.person('Ben');
select jsonb_build_object('author_type', 'applicant', 'household_id', story.household('Home')) as applicant \gset

create function pg_temp.claim(roles text, author jsonb, verified boolean) returns jsonb
language sql
as $$
  select story.act_as(roles, 'ann', 'Home');
  select tessera.claim('asset', '2026-01-01', story.numbered_value('asset', 1), 'document', story.person('Ada'),
    author => author, verified => verified);
  select story.act_as('worker');
  select payload -> 'payload' from tessera.event_outbox order by id desc limit 1;
$$;

select is(jsonb_build_array(made -> 'claim_status', made -> 'author'), jsonb_build_array(status, author::jsonb), why)
from (values
  ('worker', null, null, 'accepted_verified', '{"author_type": "worker", "sub": "ann"}', 'a worker verifies'),
  ('worker', null, false, 'accepted_unverified', '{"author_type": "worker", "sub": "ann"}', 'unless they say not'),
  ('applicant', null, true, 'accepted_unverified', :'applicant', 'an applicant cannot verify'),
  ('service', null, true, 'proposed', '{"author_type": "system"}', 'a service only proposes'),
  ('service', '{"author_type": "worker", "sub": "bob"}', null, 'accepted_verified',
    '{"author_type": "worker", "sub": "bob"}', 'but may write for a worker'),
  ('service', :'applicant', null, 'accepted_unverified', :'applicant', 'or for an applicant'),
  ('service,worker,applicant', null, null, 'accepted_verified', '{"author_type": "worker", "sub": "ann"}',
    'with several roles, the worker is the author'),
  ('reader,applicant', null, null, 'accepted_unverified', :'applicant', 'a role that cannot write lends nothing')
) cases (roles, named, verified, status, author, why), pg_temp.claim(roles, named::jsonb, verified) made;

select is((select caller from tessera_store.changes where author_sub = 'bob'), 'ann',
  'a change for a named author records its caller too');

select is(story.error(format('select pg_temp.claim(%L, %L, null)', roles, author)), expected, roles || ' naming ' || author)
from (values
  ('worker', '{"author_type": "worker", "sub": "ann"}', 'no error'),
  ('worker', '{"author_type": "worker", "sub": "bob"}', 'forbidden name another author'),
  ('applicant', '{"author_type": "worker", "sub": "ann"}', 'forbidden name another author'),
  ('service', '{}', 'missing_field author.author_type'),
  ('service', '{"author_type": "robot"}', 'invalid_field author.author_type'),
  ('service', '{"author_type": "worker"}', 'missing_field author.sub'),
  ('service', '{"author_type": "applicant", "household_id": "home"}', 'invalid_field author.household_id'),
  ('service', '{"author_type": "system", "sub": "ann"}', 'unknown_field author.sub')
) cases (roles, author, expected);
select is(story.error($$select tessera.create_household(origin => 'portal')$$), 'forbidden set origin',
  'only a service sets an origin');

select story.act_as('applicant', 'ada', 'Home');
select story.wage('Ada', '100.00', '2026-01-01');
select story.act_as('worker');
select story.wage('Ada', '200.00', '2026-03-01', '2026-06-01');
select story.act_as('applicant', 'ada', 'Home');
select is(story.wage('Ada', '900.00', '2026-05-31') ->> 'claim_status', 'proposed',
  'an applicant''s claim that meets a verified window is a proposal');
select is(tessera.close(story.fact('Ada'), '2026-04-01') ->> 'claim_status', 'proposed', 'and so is their close');
select is(story.wage('Ada', '300.00', '2026-06-01') ->> 'claim_status', 'accepted_unverified',
  'a claim that only touches it is accepted');
select is(tessera.close(story.fact('Ada'), '2026-09-01') ->> 'claim_status', 'accepted_unverified', 'and so is a close');
select is(story.joins('Ben', 'Home', '2020-01-01') ->> 'claim_status', 'proposed', 'an applicant only proposes a member');

select story.act_as('worker');
select is(story.amounts('Ada'), '100.00 200.00 300.00', 'a proposal supersedes nothing');
select is((select count(*) from tessera.members(story.household('Home'))), 1::bigint, 'and shows in no read');
select is((select count(*) from tessera.event_outbox where routing_key = 'income.close_proposed'), 1::bigint,
  'a proposed close has an event of its own type');

select story.act_as('service');
select is(tessera.close(story.fact('Ada'), '2026-04-01') ->> 'claim_status', 'accepted_unverified',
  'a service''s close is accepted, even over a verified window');
select is(tessera.person(story.person('Cy')) ->> 'first_name', 'Cy', 'and so is its identity');
select * from finish();
rollback;
