begin;
select plan(12);
create function pg_temp.lives(name text, line1 text, valid_from date, valid_to date default null) returns jsonb
language sql
as $$
  select story.states(name, name || ' lives', 'address',
    story.numbered_value('address', 1) || jsonb_build_object('line1', line1), valid_from, valid_to)
$$;

create function pg_temp.shown(path jsonpath, household text default 'Home', known_at timestamptz default null)
returns jsonb
language sql
as $$
  select jsonb_path_query_array(tessera.household_timelines(story.household(household), known_at), path)
$$;

select story.joins('Ada', 'Home', '2020-01-01', '2021-01-01');
select pg_temp.lives('Ada', 'Old Road', '2020-01-01') ->> 'recorded_at' as settled \gset
select pg_temp.lives('Ada', 'Shelter Lane', '2021-01-01');
select story.wage('Ada', '100.00', '2019-01-01', '2020-01-01');
select story.act_as('service');
select pg_temp.lives('Ada', 'Second Shelter', '2022-01-01');
select story.act_as('worker');

select is(pg_temp.shown('strict $.**.line1'), '["Old Road"]', 'no address from after she left, accepted or proposed');
select is(pg_temp.shown('$.persons[0].facts[*].kind'), '["household_member", "address"]',
  'nor a fact that ended before she came');
select is(pg_temp.shown('$.moments[last]') ->> 0, :'settled', 'nor the moments at which they were stated');
select is_empty($$select from tessera.proposals(household_id => story.household('Home'))$$,
  'the household''s queue leaves that proposal out too');

select story.act_as('service');
select pg_temp.lives('Ada', 'Old Street', '2020-06-01');
select is(pg_temp.shown('$.persons[*].first_name'), '["Ada"]', 'she is still a person of the household');
select story.joins('Ada', 'Home', '2021-01-01') ->> 'version_id' as returns \gset
select story.act_as('worker');
select is(pg_temp.shown('$.proposals[0].current[*].value.line1'), '["Old Road"]',
  'a proposal that meets her time there does not show what it would replace after it');
select is(pg_temp.shown('strict $.**.line1 ? (@ like_regex "Shelter")'), '[]', 'proposing her return reveals nothing');

select story.act_as('service');
select story.joins('Ada', 'Other', '2021-01-01');
select story.act_as('worker');
select is(pg_temp.shown('$.persons[*].facts[*]', 'Other') || pg_temp.shown('$.proposals[*].kind', 'Other'),
  '["household_member"]', 'someone who is only proposed has that proposal, and no facts');
select is((select array_agg(p.kind) from tessera.proposals(household_id => story.household('Other')) p),
  '{address,address,household_member}', 'the queue has the proposals that meet a proposed membership');

select tessera.accept_proposal(:'returns');
select is(pg_temp.shown('$.persons[0].facts[*].versions[*].value.line1'), '["Old Road", "Shelter Lane"]',
  'once her return is accepted, its dates are shown');
select is(pg_temp.shown('$.persons[0].facts[0].versions[*].valid_to', known_at => :'settled'), '["2021-01-01"]',
  'and the past still has the membership that was known then');

select story.joins('Ben', 'Later', '2190-01-01');
select story.wage('Ben', '100.00', '2020-01-01');
select story.wage('Ben', '200.00', '2021-01-01');
select is(pg_temp.shown('$.persons[0].facts[1].versions[*].value.amount', 'Later'), '["200.00"]',
  'someone who has yet to join has what will hold then');
select * from finish();
rollback;
